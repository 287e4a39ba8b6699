package io.teraleaf.sql.plan;

import java.util.ArrayList;
import java.util.List;

/** What a join gives for each row of its left input, by that row's partners on the right. */
public enum JoinKind {
  /** A row for each partner. */
  INNER,
  /** Likewise, or one with NULLs if there is none. */
  LEFT,
  /** Likewise, and also each right row that has no partner. */
  FULL,
  /** As LEFT, but a second partner is an error. */
  SINGLE,
  /** The left row alone, once, if it has a partner. */
  SEMI,
  /** The left row alone, if it has none. */
  ANTI,
  /**
   * The left row and a mark: true if the join's test is true for some partner, else NULL if it is
   * unknown for some, else false.
   */
  MARK;

  public boolean givesRightColumns() {
    return this != SEMI && this != ANTI && this != MARK;
  }

  /** Whether a left row without a partner is given. */
  public boolean keepsUnmatchedLeft() {
    return this != INNER && this != SEMI;
  }

  /** The types or names of the columns that it gives. */
  public <T> List<T> columns(List<T> left, List<T> right, T mark) {
    List<T> columns = new ArrayList<>(left);
    if (givesRightColumns()) {
      columns.addAll(right);
    } else if (this == MARK) {
      columns.add(mark);
    }
    return List.copyOf(columns);
  }
}
