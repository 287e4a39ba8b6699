package io.teraleaf.sql.statement;

import java.util.List;

/** What an INSERT or LOAD DATA does with a row that repeats a unique key. */
public sealed interface OnDuplicate {
  record Fail() implements OnDuplicate {}

  /** Skips the row, with a warning. */
  record Ignore() implements OnDuplicate {}

  /** Deletes every row that is in the way. */
  record Replace() implements OnDuplicate {}

  /**
   * Changes the first row that is in the way. Of a table with {@code n} columns, the assignments
   * read that row, as changed so far, in columns 0 to {@code n - 1}, and the new row in the next
   * {@code n}. Both are as stored. They may use the subqueries of the source.
   *
   * @param ignore whether a change that itself repeats a key is skipped with a warning
   */
  record Update(List<ComputedColumn> assignments, boolean ignore) implements OnDuplicate {}
}
