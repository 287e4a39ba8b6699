package io.teraleaf.server.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.jdbc.StatementImpl;
import io.teraleaf.server.Jdbc;
import io.teraleaf.server.TestCluster;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A connection to the database {@code w}, with the replies that the tests of writes look at. */
final class Client implements AutoCloseable {
  record Reply(long rows, long insertId, String info) {}

  private final Connection connection;

  /** {@code foundRows} asks for the count of matched rows in place of changed ones. */
  Client(TestCluster cluster, boolean foundRows) throws SQLException {
    connection =
        cluster.connect("mysql", "?allowLoadLocalInfile=true&useAffectedRows=" + !foundRows);
    run("CREATE DATABASE IF NOT EXISTS w PARTITIONS 3");
    run("USE w");
  }

  Client(TestCluster cluster) throws SQLException {
    this(cluster, false);
  }

  Reply run(String sql) throws SQLException {
    return load(sql, "");
  }

  Reply load(String sql, String file) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      StatementImpl driver = statement.unwrap(StatementImpl.class);
      driver.setLocalInfileInputStream(new ByteArrayInputStream(file.getBytes(UTF_8)));
      statement.execute(sql);
      String info = driver.getResultSetInternal().getServerInfo();
      return new Reply(
          statement.getLargeUpdateCount(), driver.getLastInsertID(), info == null ? "" : info);
    }
  }

  List<String> rows(String sql) throws SQLException {
    return Jdbc.rows(connection, sql);
  }

  String row(String sql) throws SQLException {
    return rows(sql).getFirst();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
