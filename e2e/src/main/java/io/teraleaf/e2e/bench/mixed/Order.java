package io.teraleaf.e2e.bench.mixed;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;

/** One order, which its id and the seed determine. Each warehouse has one clerk. */
record Order(
    long id, int warehouse, int customer, LocalDate placed, String channel, List<Line> lines) {
  static final int LINES = 5;
  static final LocalDate TODAY = LocalDate.of(2025, 12, 31);
  private static final int DAYS = 365;
  private static final int CATEGORIES = 40;
  private static final List<String> CHANNELS = List.of("web", "app", "phone", "shop", "partner");

  record Line(int item, int quantity) {
    String category() {
      return "category " + item % CATEGORIES;
    }

    long cents() {
      return priceCents(item) * quantity;
    }
  }

  /** How many of each thing there are before the first transaction. */
  record Business(long seed, int warehouses, int customers, int items, long pastOrders) {
    static Business of(long seed, int warehouses, long lines) {
      int each = (int) Math.max(LINES, lines / 50);
      return new Business(seed, warehouses, each, each, lines / LINES);
    }

    Order order(long id) {
      SplittableRandom random = new SplittableRandom(seed << 40 | id);
      List<Line> lines =
          random
              .ints(0, items)
              .distinct()
              .limit(LINES)
              .sorted()
              .mapToObj(item -> new Line(item, 1 + Math.floorMod(31 * id + item, 10)))
              .toList();
      return new Order(
          id,
          (int) (id % warehouses),
          random.nextInt(customers),
          TODAY.minusDays(Math.max(0, pastOrders - id) * DAYS / pastOrders),
          CHANNELS.get(random.nextInt(CHANNELS.size())),
          lines);
    }
  }

  static long priceCents(int item) {
    return 100 + item * 7919L % 9900;
  }

  static String money(long cents) {
    return BigDecimal.valueOf(cents, 2).toPlainString();
  }

  long cents() {
    return lines.stream().mapToLong(Line::cents).sum();
  }

  /** Its row in {@code orders}, with text and dates between the given quotes. */
  String values(String quote) {
    return id
        + ","
        + warehouse
        + ","
        + customer
        + ","
        + quote
        + placed
        + quote
        + ","
        + quote
        + channel
        + quote
        + ","
        + money(cents());
  }

  /** Likewise, one of its rows in {@code order_line}. */
  String lineValues(int number, String quote) {
    Line line = lines.get(number);
    return id
        + ","
        + number
        + ","
        + warehouse
        + ","
        + line.item
        + ","
        + quote
        + line.category()
        + quote
        + ","
        + line.quantity
        + ","
        + money(line.cents());
  }
}
