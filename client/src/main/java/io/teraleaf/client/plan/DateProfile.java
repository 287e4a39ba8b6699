package io.teraleaf.client.plan;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.value.Clock;
import io.teraleaf.client.value.DateOrder;
import io.teraleaf.client.value.Moment;
import io.teraleaf.client.value.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A column's values as dates, in all orders at once. */
final class DateProfile {
  private static final List<DateOrder> ORDERS = List.of(DateOrder.values());

  private final long[] counts = new long[ORDERS.size()];
  private final Map<DateOrder, Sample> misfits = new EnumMap<>(DateOrder.class);
  private final Map<DateOrder, Sample> otherOrders = new EnumMap<>(DateOrder.class);
  private @Nullable Sample ambiguous;
  private boolean alwaysDotted = true;
  boolean hasTime;
  int fractionDigits;
  @Nullable Sample shortYear;
  @Nullable Sample withZone;
  @Nullable Sample withoutZone;

  void add(@Nullable Moment moment, long line, String text) {
    for (DateOrder order : ORDERS) {
      if (moment != null && moment.date(order) != null) {
        counts[indexOf(order)]++;
      } else if (!misfits.containsKey(order)
          || (moment != null && !otherOrders.containsKey(order))) {
        misfits.putIfAbsent(order, new Sample(line, text));
        if (moment != null) {
          otherOrders.put(order, new Sample(line, text));
        }
      }
    }
    if (moment == null) {
      return;
    }
    if (moment.isAmbiguous()) {
      ambiguous = Sample.first(ambiguous, line, text);
      alwaysDotted &= moment.dotted();
    }
    if (moment.shortYear()) {
      shortYear = Sample.first(shortYear, line, text);
    }
    Clock clock = moment.clock();
    if (clock != null) {
      hasTime = true;
      fractionDigits = Math.max(fractionDigits, clock.fractionDigits());
      if (clock.offset() != null) {
        withZone = Sample.first(withZone, line, text);
      } else {
        withoutZone = Sample.first(withoutZone, line, text);
      }
    }
  }

  private static int indexOf(DateOrder order) {
    return ORDERS.indexOf(order);
  }

  long count(DateOrder order) {
    return counts[indexOf(order)];
  }

  @Nullable Sample misfit(DateOrder order) {
    return misfits.get(order);
  }

  boolean isAmbiguous() {
    return ambiguous != null;
  }

  /** Whether these are all dates, and show that the file uses this order. */
  boolean shows(DateOrder order) {
    return ORDERS.stream().allMatch(each -> misfits.containsKey(each) != (each == order));
  }

  /**
   * The order to read the column in.
   *
   * @param certain whether the column must hold dates; else it becomes text if any is none
   * @throws Refusal if a value could be two dates
   */
  DateOrder order(Habits habits, String column, boolean certain) {
    DateOrder given = habits.options().dateOrder;
    if (given != null) {
      return given;
    }
    DateOrder best = Collections.max(ORDERS, Comparator.comparingLong(this::count));
    if (ambiguous == null || (!certain && misfits.containsKey(best))) {
      return best;
    }
    DataFile file = habits.file();
    Sample odd = otherOrders.get(best);
    if (odd != null) {
      throw new Refusal(
          "%s: column %s has dates in more than one order, such as %s. Choose with --date-order"
              .formatted(file.name(), column, odd.in(file)));
    }
    List<DateOrder> possible =
        ORDERS.stream().filter(each -> !otherOrders.containsKey(each)).toList();
    List<DateOrder> shown = possible.stream().filter(habits.orders()::contains).toList();
    if (possible.size() == 1 || shown.size() == 1) {
      return possible.size() == 1 ? best : shown.getFirst();
    }
    if (alwaysDotted && possible.contains(DateOrder.DMY)) {
      return DateOrder.DMY;
    }
    throw file.refusal(
        ambiguous.line(),
        "%s in column %s could be more than one date. Add %s"
            .formatted(
                Words.shown(ambiguous.text()),
                column,
                possible.stream()
                    .map(order -> "--date-order " + order.name().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" or "))));
  }
}
