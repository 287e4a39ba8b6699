package io.teraleaf.e2e.conformance;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record of a file that sends SQL and says what must come of it. */
sealed interface Check {
  int line();

  String sql();

  record Command(int line, String sql, boolean mustFail) implements Check {}

  /**
   * A query and the values that it must give.
   *
   * @param types a letter for each column, which says how its values are written
   * @param label queries with the same label must give the same values; empty if it has none
   * @param expected the values or their hash; null if only the label says what they are
   */
  record Query(
      int line,
      String sql,
      String types,
      Order order,
      String label,
      @Nullable List<String> expected)
      implements Check {}

  /** What is sorted before the values are compared. */
  enum Order {
    NOSORT,
    ROWSORT,
    VALUESORT
  }
}
