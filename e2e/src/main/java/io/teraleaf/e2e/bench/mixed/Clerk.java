package io.teraleaf.e2e.bench.mixed;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Enters the orders of one warehouse, each in a transaction of 16 statements. */
final class Clerk implements Clients.Request {
  private final Statement statement;
  private final Order.Business business;
  private final Ledger<long[]> ledger;
  private long nextId;

  Clerk(Connection connection, Order.Business business, int warehouse, Ledger<long[]> ledger)
      throws SQLException {
    this.business = business;
    this.ledger = ledger;
    statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    nextId =
        Math.ceilDiv(business.pastOrders(), business.warehouses()) * business.warehouses()
            + warehouse;
  }

  @Override
  public void run() throws SQLException {
    Order order = business.order(nextId);
    nextId += business.warehouses();
    String here = " WHERE warehouse = " + order.warehouse();
    String customer = here + " AND id = " + order.customer();
    statement.execute("BEGIN");
    read("SELECT name, balance FROM customer" + customer, "Customer " + order.customer());
    for (Order.Line line : order.lines()) {
      String item = here + " AND item = " + line.item();
      read(
          "SELECT price, sold FROM stock" + item + " FOR UPDATE",
          Order.money(Order.priceCents(line.item())));
      statement.execute("UPDATE stock SET sold = sold + " + line.quantity() + item);
    }
    statement.execute(
        "UPDATE customer SET purchases = purchases + 1, balance = balance + "
            + Order.money(order.cents())
            + customer);
    statement.execute("INSERT INTO orders VALUES (" + order.values("'") + ")");
    statement.execute(
        IntStream.range(0, Order.LINES)
            .mapToObj(number -> order.lineValues(number, "'"))
            .collect(Collectors.joining("), (", "INSERT INTO order_line VALUES (", ")")));
    ledger.commit(Dashboard.after(ledger.latest(), order), () -> statement.execute("COMMIT"));
  }

  private void read(String query, String firstValue) throws SQLException {
    try (ResultSet row = statement.executeQuery(query)) {
      if (!row.next() || !firstValue.equals(row.getString(1)) || row.next()) {
        throw new IllegalStateException(query + " did not give one row with " + firstValue);
      }
    }
  }
}
