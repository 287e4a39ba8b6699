package io.teraleaf.client.plan;

import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.value.DateOrder;
import io.teraleaf.client.value.DecimalMark;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a file's columns show together, which settles what one of them leaves open.
 *
 * @param quotesMarkText whether some values have no quotes, so that needless quotes mean text
 */
record Habits(
    DataFile file,
    ValueOptions options,
    Set<DecimalMark> marks,
    Set<DateOrder> orders,
    boolean quotesMarkText) {
  static Habits of(DataFile file, ValueOptions options, Collection<ColumnProfile> columns) {
    Set<DecimalMark> marks = EnumSet.allOf(DecimalMark.class);
    marks.removeIf(mark -> columns.stream().noneMatch(column -> column.numbers.shows(mark)));
    Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
    orders.removeIf(order -> columns.stream().noneMatch(column -> column.dates.shows(order)));
    return new Habits(
        file, options, marks, orders, columns.stream().anyMatch(column -> column.hasBare));
  }
}
