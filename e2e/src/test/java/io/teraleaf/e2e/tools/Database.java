package io.teraleaf.e2e.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A database of a server on loopback, whose root has no password. */
record Database(int port, String name) {
  static Database create(int port, String name) throws SQLException {
    try (Connection connection = new Database(port, "").connect("mysql")) {
      Sql.execute(connection, "CREATE DATABASE " + name + " COLLATE utf8mb4_0900_ai_ci");
    }
    return new Database(port, name);
  }

  /** With tables, a view and a procedure that have most of what a tool can ask about. */
  static Database createShop(int port, String name) throws IOException, SQLException {
    Database shop = create(port, name);
    try (Connection connection = shop.connect("mysql")) {
      Sql.execute(connection, "SET time_zone = '+00:00'");
      Sql.execute(connection, statementsOf("shop.sql").toArray(String[]::new));
    }
    return shop;
  }

  static List<String> statementsOf(String resource) throws IOException {
    try (InputStream text = Database.class.getResourceAsStream(resource)) {
      return List.of(new String(text.readAllBytes(), UTF_8).split(";\n"));
    }
  }

  /** The driver is {@code mysql} or {@code mariadb}, and may have {@code ?options} after it. */
  String url(String driver) {
    String scheme = driver.replaceFirst("\\?.*", "");
    return "jdbc:%s://%s:%d/%s%s"
        .formatted(scheme, NodeCommand.LOOPBACK, port, name, driver.substring(scheme.length()));
  }

  Connection connect(String driver) throws SQLException {
    return DriverManager.getConnection(url(driver), "root", "");
  }
}
