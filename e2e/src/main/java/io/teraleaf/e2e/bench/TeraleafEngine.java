package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** The packaged product in its own process, with default settings, reached through Connector/J. */
public record TeraleafEngine(NodeProcess node, Connection connection) implements Engine {
  static final String NAME = "Teraleaf";

  public static TeraleafEngine open(Path folder, int threads)
      throws IOException, InterruptedException, SQLException {
    NodeProcess node =
        NodeProcess.start(
            NodeCommand.of(Checkout.launcher(), folder).withFlag("--scan-threads", threads));
    Connection connection = node.connect();
    Sql.execute(connection, "CREATE DATABASE IF NOT EXISTS bench", "USE bench");
    return new TeraleafEngine(node, connection);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Path folder() {
    return node.command().data();
  }

  @Override
  public void load(Table table, Path csv) throws SQLException, IOException {
    String key = table.sortKey == null ? "" : ", SORT KEY (" + table.sortKey + ")";
    Sql.execute(
        connection,
        "DROP TABLE IF EXISTS " + table.sqlName,
        "CREATE TABLE " + table.sqlName + " (" + table.columns + key + ")");
    try (InputStream rows = Files.newInputStream(csv)) {
      Sql.loadCsv(connection, table.sqlName, rows);
    }
    Sql.execute(
        connection, "OPTIMIZE TABLE " + table.sqlName + (key.isEmpty() ? " FLUSH" : " FULL"));
  }

  @Override
  public void close() throws SQLException {
    try (node) {
      connection.close();
    }
  }
}
