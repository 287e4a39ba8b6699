package io.teraleaf.e2e.bench.scale;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A node with a connection to its database {@code bench}, which outlives restarts. */
final class RestartableNode implements AutoCloseable {
  private NodeProcess process;
  private Connection connection;

  RestartableNode(NodeCommand command) throws IOException, InterruptedException, SQLException {
    process = NodeProcess.start(command);
    connection = process.connect();
    Sql.execute(connection, "CREATE DATABASE bench", "USE bench");
  }

  NodeProcess process() {
    return process;
  }

  Connection connection() {
    return connection;
  }

  /** Fails unless the query gives these rows in this order. */
  void require(String query, List<List<String>> expected) throws SQLException {
    List<List<String>> found = Sql.rows(connection, query);
    if (!found.equals(expected)) {
      throw new IllegalStateException(query + " gave " + found + " and not " + expected);
    }
  }

  /** Gives the seconds from the signal to the right answer of a new process. */
  double restart(boolean kill, String query, List<List<String>> expected)
      throws IOException, InterruptedException, SQLException {
    connection.close();
    long started = System.nanoTime();
    if (kill) {
      process.kill();
    } else {
      process.close();
    }
    process = NodeProcess.start(process.command());
    connection = process.connect();
    Sql.execute(connection, "USE bench");
    require(query, expected);
    return (System.nanoTime() - started) / 1e9;
  }

  @Override
  public void close() throws SQLException {
    try (NodeProcess _ = process) {
      connection.close();
    }
  }
}
