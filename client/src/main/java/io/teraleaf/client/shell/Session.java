package io.teraleaf.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.client.connection.ConnectionOptions;
import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.SqlText;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Connection;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.message.server.OkPacket;
import org.mariadb.jdbc.util.constants.ServerStatus;

/** The shell's connection. Only {@link #cancel} is for other threads. */
final class Session implements AutoCloseable {
  private static final int FETCHED_ROWS = 16;
  private static final int SHOWN_WARNINGS = 10;
  private static final int PING_SECONDS = 5;

  /** How often to dial before giving up on meeting this session's server behind a balancer. */
  private static final int MAX_DIALS = 16;

  private static final String IDENTITY = "SELECT @@hostname, @@port";

  private static final Pattern CHANGES_DATABASE =
      Pattern.compile("(?i)(^|;)\\s*+(USE|DROP\\s++(DATABASE|SCHEMA))\\b");

  /** The driver is to change no setting of the session. */
  private static final Map<String, String> DRIVER_OPTIONS =
      Map.of(
          "allowMultiQueries", "true",
          "useAffectedRows", "true",
          "jdbcCompliantTruncation", "false",
          "forceConnectionTimeZoneToSession", "false");

  /** Gets each result of a statement. */
  interface Results {
    void rows(ResultSet rows) throws SQLException, IOException;

    void changed(long rows) throws IOException;
  }

  private final ConnectionOptions server;
  private final AtomicBoolean cancelled = new AtomicBoolean();

  /** Held while a KILL is on its way, which must not meet the next statement. */
  private final Object killing = new Object();

  private volatile Connection connection;
  private volatile List<List<String>> identity = List.of();
  private volatile boolean running;
  private @Nullable String database;
  private boolean databaseIsStale;

  /** As of the last statement that succeeded, since the driver forgets the status at an error. */
  private boolean backslashEscapes = true;

  Session(ConnectionOptions server, @Nullable String database) {
    this.server = server;
    this.database = database;
    connection = connect();
  }

  private Connection connect() {
    Connection fresh = (Connection) server.connect(database, DRIVER_OPTIONS);
    try {
      identity = query(fresh, IDENTITY);
    } catch (SQLException failure) {
      throw new Refusal(SqlText.messageOf(failure), failure);
    }
    return fresh;
  }

  static SQLException interrupted() {
    return new SQLException("Query execution was interrupted", "70100", 1317);
  }

  String address() {
    return server.address();
  }

  @Nullable String database() {
    if (databaseIsStale) {
      try {
        String name = query(connection, "SELECT IFNULL(DATABASE(), '')").getFirst().getFirst();
        database = name.isEmpty() ? null : name;
      } catch (SQLException _) {
        // Better none than a wrong one, after a reconnection.
        database = null;
      }
      databaseIsStale = false;
    }
    return database;
  }

  /** After an error the driver assumes a transaction, until a reply such as a ping's says more. */
  boolean inTransaction() {
    try {
      return seemsInTransaction() && connection.isValid(PING_SECONDS) && seemsInTransaction();
    } catch (SQLException _) {
      return false;
    }
  }

  private boolean seemsInTransaction() {
    return hasStatus(ServerStatus.IN_TRANSACTION);
  }

  private boolean hasStatus(int flag) {
    return (connection.getContext().getServerStatus() & flag) != 0;
  }

  boolean hasBackslashEscapes() {
    return backslashEscapes;
  }

  boolean isLost() {
    return connection.isClosed();
  }

  void reconnect() {
    database = database();
    backslashEscapes = true;
    connection = connect();
  }

  void execute(byte[] sql, Results results) throws SQLException, IOException {
    cancelled.set(false);
    running = true;
    try (org.mariadb.jdbc.Statement statement = connection.createStatement()) {
      try {
        String text = new String(sql, UTF_8);
        databaseIsStale = databaseIsStale || CHANGES_DATABASE.matcher(text).find();
        if (text.indexOf('\ufffd') < 0 || Arrays.equals(text.getBytes(UTF_8), sql)) {
          executeText(statement, text, results);
        } else {
          executeBytes(statement, sql, results);
        }
        backslashEscapes = !hasStatus(ServerStatus.NO_BACKSLASH_ESCAPES);
      } catch (IOException failure) {
        // Closing would otherwise read all the rows that nobody wants.
        cancel();
        discard(statement);
        throw failure;
      } catch (SQLException failure) {
        discard(statement);
        throw failure;
      }
    } finally {
      synchronized (killing) {
        running = false;
      }
    }
  }

  private static void executeText(Statement statement, String sql, Results results)
      throws SQLException, IOException {
    statement.setEscapeProcessing(false);
    statement.setFetchSize(FETCHED_ROWS);
    for (boolean hasRows = statement.execute(sql);
        hasRows || statement.getLargeUpdateCount() != -1;
        hasRows = statement.getMoreResults()) {
      if (hasRows) {
        results.rows(statement.getResultSet());
      } else {
        results.changed(statement.getLargeUpdateCount());
      }
    }
  }

  private void executeBytes(org.mariadb.jdbc.Statement statement, byte[] sql, Results results)
      throws SQLException, IOException {
    List<Completion> replies =
        connection
            .getClient()
            .execute(
                new RawQuery(sql),
                statement,
                /* fetchSize= */ 0,
                /* maxRows= */ 0,
                ResultSet.CONCUR_READ_ONLY,
                ResultSet.TYPE_FORWARD_ONLY,
                /* closeOnCompletion= */ false,
                /* canRedo= */ false);
    for (Completion reply : replies) {
      if (reply instanceof OkPacket done) {
        results.changed(done.getAffectedRows());
      } else {
        results.rows((ResultSet) reply);
      }
    }
  }

  /** Passes over the rest of a result, which the driver would gather in memory. */
  private static void discard(Statement statement) {
    try {
      ResultSet rows = statement.getResultSet();
      boolean more = rows != null;
      while (more) {
        more = rows.next();
      }
    } catch (SQLException _) {
      // A cancelled result ends with an error.
    }
  }

  boolean isCancelled() {
    return cancelled.get();
  }

  /** Stops the running statement. A second call does so by dropping the connection. */
  void cancel() {
    boolean isSecond = cancelled.getAndSet(true);
    if (running && (isSecond || !kill())) {
      close();
    }
  }

  private boolean kill() {
    synchronized (killing) {
      for (int dial = 0; dial < MAX_DIALS && running; dial++) {
        try (java.sql.Connection other = server.connect(null, DRIVER_OPTIONS);
            Statement statement = other.createStatement()) {
          // On another aggregator the same number is someone else's connection.
          if (query(other, IDENTITY).equals(identity)) {
            statement.execute("KILL QUERY " + connection.getThreadId());
            return true;
          }
        } catch (SQLException | Refusal _) {
          return false;
        }
      }
      return !running;
    }
  }

  /** The first few of the last statement. */
  List<String> warnings() throws SQLException {
    int count = connection.getContext().getWarning();
    List<String> lines = new ArrayList<>();
    if (count > 0) {
      for (List<String> row : query(connection, "SHOW WARNINGS LIMIT " + SHOWN_WARNINGS)) {
        lines.add("%s %s: %s".formatted(row.get(0), row.get(1), row.get(2)));
      }
    }
    if (count > SHOWN_WARNINGS) {
      lines.add("and %d more warnings".formatted(count - SHOWN_WARNINGS));
    }
    return lines;
  }

  /** Asks on another connection, so that this one's transaction and warnings stay as they are. */
  List<List<String>> lookUp(String sql, String... arguments) throws SQLException {
    try (java.sql.Connection other = server.connect(null, DRIVER_OPTIONS)) {
      return query(other, sql, arguments);
    }
  }

  private static List<List<String>> query(java.sql.Connection on, String sql, String... arguments)
      throws SQLException {
    try (PreparedStatement statement = on.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setString(i + 1, arguments[i]);
      }
      ResultSet rows = statement.executeQuery();
      List<List<String>> found = new ArrayList<>();
      while (rows.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(rows.getString(i)));
        }
        found.add(row);
      }
      return found;
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException _) {
      // The server rolls back what is open, however the connection ends.
    }
  }
}
