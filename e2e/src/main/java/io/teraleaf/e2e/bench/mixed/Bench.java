package io.teraleaf.e2e.bench.mixed;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.LineWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A fresh node with an empty database, and the connections that a case has opened to it. */
final class Bench implements AutoCloseable {
  final Findings findings;
  final long rows;
  final long seed;
  private final NodeProcess node;
  private final List<Connection> connections = new ArrayList<>();

  Bench(NodeProcess node, Findings findings, long rows, long seed) throws SQLException {
    this.node = node;
    this.findings = findings;
    this.rows = rows;
    this.seed = seed;
    try (Connection first = node.connect()) {
      Sql.execute(first, "CREATE DATABASE bench");
    }
  }

  Connection connect() throws SQLException {
    Connection connection = node.connect();
    connections.add(connection);
    Sql.execute(connection, "USE bench");
    return connection;
  }

  List<Connection> connect(int count) throws SQLException {
    List<Connection> opened = new ArrayList<>();
    while (opened.size() < count) {
      opened.add(connect());
    }
    return opened;
  }

  /** Makes a table, and fills it with generated lines. */
  void load(String table, String columns, LineWriter lines, long count) throws SQLException {
    Connection connection = connect();
    Sql.execute(connection, "CREATE TABLE " + table + " (" + columns + ")");
    Sql.loadCsv(
        connection, table, new CsvStream(lines, count, new ProgressBar("Loading " + table, count)));
    Sql.execute(connection, "OPTIMIZE TABLE " + table);
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }
}
