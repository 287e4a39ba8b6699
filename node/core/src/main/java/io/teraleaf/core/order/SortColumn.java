package io.teraleaf.core.order;

/** One column of an ordering. NULL is the smallest value. */
public record SortColumn(int column, boolean descending) {
  public static SortColumn ascending(int column) {
    return new SortColumn(column, false);
  }
}
