package io.teraleaf.e2e.bench.oltp;

import io.teraleaf.e2e.jdbc.Timing;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Joins one order, picked by its sort key, to its two lines, which lie anywhere in their table. */
final class SelectiveJoin {
  private static final long ORDERS = 1 << 25;

  private SelectiveJoin() {}

  static void run(Bench bench) throws SQLException, InterruptedException {
    long orders = bench.scaled(ORDERS);
    bench.execute(
        "CREATE TABLE orders (id BIGINT NOT NULL, placed BIGINT NOT NULL, customer INT,"
            + " SHARD KEY (id), SORT KEY (placed), KEY by_id (id) USING HASH)",
        "CREATE TABLE order_lines (id BIGINT NOT NULL, order_id BIGINT NOT NULL, item INT,"
            + " SHARD KEY (order_id), KEY by_order (order_id) USING HASH)");
    bench.loadNumbers(
        "orders", orders, row -> new long[] {Bench.shuffled(row, orders), row, row % 100_000});
    bench.loadNumbers(
        "order_lines",
        2 * orders,
        row -> {
          long id = Bench.shuffled(row, 2 * orders);
          return new long[] {id, id / 2, id % 5000};
        });
    Timing<Boolean> trivial = bench.timing("SELECT 1", () -> bench.number("SELECT 1") == 1);
    Timing<Boolean> indexed = join(bench, orders);
    bench.measure(indexed, trivial);
    bench
        .findings()
        .addTime("One order joined to its two lines", indexed, "`SELECT 1`", trivial, 5);

    bench.execute("DROP INDEX by_id ON orders", "DROP INDEX by_order ON order_lines");
    Timing<Boolean> scanned = join(bench, orders);
    bench.measure(scanned);
    bench.findings().addTime("The same, without indexes", scanned, "with them", indexed);
  }

  private static Timing<Boolean> join(Bench bench, long orders)
      throws SQLException, InterruptedException {
    SplittableRandom random = new SplittableRandom(bench.seed());
    return bench.timing(
        "The join",
        () -> {
          long placed = random.nextLong(orders);
          long id = Bench.shuffled(placed, orders);
          List<List<String>> found =
              bench.rows(
                  "SELECT * FROM orders o JOIN order_lines l ON l.order_id = o.id WHERE o.placed = "
                      + placed);
          return found.size() == 2
              && found.contains(joined(id, placed, 2 * id))
              && found.contains(joined(id, placed, 2 * id + 1));
        });
  }

  private static List<String> joined(long id, long placed, long line) {
    return LongStream.of(id, placed, placed % 100_000, line, id, line % 5000)
        .mapToObj(Long::toString)
        .toList();
  }
}
