package io.teraleaf.e2e.bench.mixed;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The queries over the orders. Each gives rows of a warehouse, a label, a number and an amount. The
 * rows of a warehouse have a fingerprint to which each order adds its own, so a ledger can say
 * cheaply what a query should show after any commit.
 */
@SuppressWarnings("EnumOrdinal") // Fingerprints are kept in an array for each commit.
enum Dashboard {
  CATEGORIES(
      "SELECT warehouse, category, SUM(quantity), SUM(amount) FROM order_line"
          + " GROUP BY warehouse, category"),
  DAYS("SELECT warehouse, placed, COUNT(*), SUM(total) FROM orders GROUP BY warehouse, placed"),
  CHANNELS(
      "SELECT o.warehouse, o.channel, COUNT(*), SUM(l.amount)"
          + " FROM orders o JOIN order_line l ON l.order_id = o.id GROUP BY o.warehouse, o.channel"),
  BOOKS(
      "SELECT warehouse, 'stock', SUM(sold), SUM(sold * price) FROM stock GROUP BY warehouse"
          + " UNION ALL SELECT warehouse, 'customers', SUM(purchases), SUM(balance) FROM customer"
          + " GROUP BY warehouse");

  private final String sql;

  Dashboard(String sql) {
    this.sql = sql;
  }

  /** The fingerprints of all queries, by ordinal, once one more order is in. */
  static long[] after(long[] before, Order order) {
    long[] after = before.clone();
    for (Dashboard dashboard : values()) {
      after[dashboard.ordinal()] += dashboard.fingerprint(order);
    }
    return after;
  }

  private long fingerprint(Order order) {
    long cents = order.cents();
    return switch (this) {
      case CATEGORIES ->
          order.lines().stream()
              .mapToLong(line -> fingerprint(line.category(), line.quantity(), line.cents()))
              .sum();
      case DAYS -> fingerprint(order.placed().toString(), 1, cents);
      case CHANNELS -> fingerprint(order.channel(), Order.LINES, cents);
      case BOOKS ->
          fingerprint("stock", order.lines().stream().mapToLong(Order.Line::quantity).sum(), cents)
              + fingerprint("customers", 1, cents);
    };
  }

  private static long fingerprint(String label, long number, long cents) {
    SplittableRandom weights = new SplittableRandom(label.hashCode());
    return weights.nextLong() * number + weights.nextLong() * cents;
  }

  /** Runs the query, and checks its answer against the ledger of each warehouse. */
  void run(Connection connection, List<Ledger<long[]>> ledgers) throws SQLException {
    int[] oldestAllowed = ledgers.stream().mapToInt(Ledger::acknowledged).toArray();
    long[] shown = new long[ledgers.size()];
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      while (row.next()) {
        long cents = row.getBigDecimal(4).movePointRight(2).longValueExact();
        shown[row.getInt(1)] += fingerprint(row.getString(2), row.getLong(3), cents);
      }
    }
    for (int warehouse = 0; warehouse < shown.length; warehouse++) {
      long found = shown[warehouse];
      ledgers
          .get(warehouse)
          .check(sql, oldestAllowed[warehouse], state -> state[ordinal()] == found);
    }
  }
}
