package io.teraleaf.core.order;

import java.util.List;

/** One column of an ordering. NULL is the smallest value. */
public record SortColumn(int column, boolean descending) {
  public static SortColumn ascending(int column) {
    return new SortColumn(column, false);
  }

  public static List<SortColumn> allAscending(List<Integer> columns) {
    return columns.stream().map(SortColumn::ascending).toList();
  }
}
