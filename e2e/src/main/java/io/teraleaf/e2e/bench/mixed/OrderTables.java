package io.teraleaf.e2e.bench.mixed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** Loads the four tables with a year of orders. All have the default type and keys. */
final class OrderTables {
  private final Bench bench;
  private final Order.Business business;
  private final int[] sold;
  private final int[] purchases;
  private final long[] balanceCents;
  private final long[][] fingerprints;
  private Order current;

  private OrderTables(Bench bench, Order.Business business) {
    this.bench = bench;
    this.business = business;
    sold = new int[business.warehouses() * business.items()];
    purchases = new int[business.warehouses() * business.customers()];
    balanceCents = new long[purchases.length];
    fingerprints = new long[business.warehouses()][Dashboard.values().length];
    current = business.order(0);
  }

  /** Gives a ledger for each warehouse. */
  static List<Ledger<long[]>> load(Bench bench, Order.Business business) throws SQLException {
    OrderTables tables = new OrderTables(bench, business);
    tables.loadOrders();
    tables.loadTotals();
    return Arrays.stream(tables.fingerprints).map(Ledger::new).toList();
  }

  private void loadOrders() throws SQLException {
    load(
        "orders",
        "id BIGINT PRIMARY KEY, warehouse INT, customer INT, placed DATE, channel VARCHAR(10),"
            + " total DECIMAL(12,2)",
        business.pastOrders(),
        id -> book(business.order(id)).values(""));
    load(
        "order_line",
        "order_id BIGINT, line INT, warehouse INT, item INT, category VARCHAR(20), quantity INT,"
            + " amount DECIMAL(12,2), PRIMARY KEY (order_id, line)",
        business.pastOrders() * Order.LINES,
        row -> {
          int number = row % Order.LINES;
          current = number == 0 ? business.order(row / Order.LINES) : current;
          return current.lineValues(number, "");
        });
  }

  private Order book(Order order) {
    int warehouse = order.warehouse();
    order
        .lines()
        .forEach(line -> sold[warehouse * business.items() + line.item()] += line.quantity());
    purchases[warehouse * business.customers() + order.customer()]++;
    balanceCents[warehouse * business.customers() + order.customer()] += order.cents();
    fingerprints[warehouse] = Dashboard.after(fingerprints[warehouse], order);
    return order;
  }

  private void loadTotals() throws SQLException {
    int items = business.items();
    load(
        "stock",
        "warehouse INT, item INT, price DECIMAL(12,2), sold INT, PRIMARY KEY (warehouse, item)",
        sold.length,
        row ->
            row / items
                + ","
                + row % items
                + ","
                + Order.money(Order.priceCents(row % items))
                + ","
                + sold[row]);
    int customers = business.customers();
    load(
        "customer",
        "warehouse INT, id INT, name VARCHAR(30), purchases INT, balance DECIMAL(14,2),"
            + " PRIMARY KEY (warehouse, id)",
        purchases.length,
        row ->
            row / customers
                + ","
                + row % customers
                + ",Customer "
                + row % customers
                + ","
                + purchases[row]
                + ","
                + Order.money(balanceCents[row]));
  }

  private void load(String table, String columns, long rows, IntFunction<String> lineOfRow)
      throws SQLException {
    AtomicInteger next = new AtomicInteger();
    bench.load(
        table,
        columns,
        (buffer, position) -> {
          byte[] line = (lineOfRow.apply(next.getAndIncrement()) + "\n").getBytes(US_ASCII);
          System.arraycopy(line, 0, buffer, position, line.length);
          return position + line.length;
        },
        rows);
  }
}
