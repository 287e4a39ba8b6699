package io.teraleaf.e2e.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.e2e.jdbc.Sql;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The database {@code shop}: orders, each with three lines. */
final class Shop {
  private static final int ORDERS = 20_000;
  private static final int CUSTOMERS = 5_000;
  private static final int ITEMS = 12;
  private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);

  private Shop() {}

  static void create(Connection connection) throws SQLException {
    Sql.execute(
        connection,
        "CREATE DATABASE shop PARTITIONS 4",
        "USE shop",
        "CREATE TABLE orders (id INT NOT NULL, customer INT NOT NULL, placed DATE NOT NULL,"
            + " SHARD KEY (id), SORT KEY (customer))",
        "CREATE TABLE order_lines (id INT NOT NULL, order_id INT NOT NULL, item VARCHAR(20),"
            + " amount DECIMAL(8,2), SHARD KEY (order_id), SORT KEY (id), KEY by_order (order_id),"
            + " KEY by_item (item) WHERE id < 15000)");
    load(
        connection,
        "orders",
        ORDERS,
        id -> id + "," + id % CUSTOMERS + "," + FIRST_DAY.plusDays(id / 60));
    load(
        connection,
        "order_lines",
        3 * ORDERS,
        id -> id + "," + id / 3 + ",item " + id % ITEMS + "," + (id % 7 + id % ITEMS) + ".50");
  }

  private static void load(Connection connection, String table, int rows, IntFunction<String> line)
      throws SQLException {
    String csv = IntStream.range(0, rows).mapToObj(line).collect(Collectors.joining("\n"));
    Sql.loadCsv(connection, table, new ByteArrayInputStream(csv.getBytes(UTF_8)));
    Sql.execute(connection, "OPTIMIZE TABLE " + table + " FLUSH", "ANALYZE TABLE " + table);
  }
}
