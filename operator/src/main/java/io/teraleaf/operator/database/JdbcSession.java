package io.teraleaf.operator.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** A session through the MariaDB driver. */
public final class JdbcSession implements Session {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  /** Who logs in, and whether over TLS. */
  public record Login(String user, String password, boolean encrypted) {
    @Override
    public String toString() {
      return user;
    }
  }

  private final Connection connection;

  private JdbcSession(Connection connection) {
    this.connection = connection;
  }

  /** A statement that takes longer than {@code patience} ends the session; zero is no limit. */
  public static Session open(String host, int port, Login login, Duration patience) {
    Properties options = new Properties();
    options.setProperty("user", login.user());
    options.setProperty("password", login.password());
    // The certificate is for the names that clients use, and its authority is not known here.
    options.setProperty("sslMode", login.encrypted() ? "trust" : "disable");
    options.setProperty("connectTimeout", Long.toString(CONNECT_TIMEOUT.toMillis()));
    options.setProperty("socketTimeout", Long.toString(patience.toMillis()));
    // A statement without a time limit must still notice that its aggregator's host has died.
    options.setProperty("tcpKeepIdle", "30");
    options.setProperty("tcpKeepInterval", "10");
    options.setProperty("tcpKeepCount", "3");
    // Otherwise whatever answers at a pod's address could ask for the operator's own files.
    options.setProperty("allowLocalInfile", "false");
    String address = (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    try {
      return new JdbcSession(
          new org.mariadb.jdbc.Driver().connect("jdbc:mariadb://" + address + "/", options));
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  @Override
  public List<Row> query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      List<Row> rows = new ArrayList<>();
      while (result.next()) {
        Map<String, String> values = new HashMap<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          String value = result.getString(column);
          if (value != null) {
            values.put(columns.getColumnLabel(column).toUpperCase(Locale.ROOT), value);
          }
        }
        rows.add(new Row(values));
      }
      return rows;
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  @Override
  public void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }
}
