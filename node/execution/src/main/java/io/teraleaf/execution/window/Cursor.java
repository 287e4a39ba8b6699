package io.teraleaf.execution.window;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** Reads rows by position, fastest where each is near the one before. */
final class Cursor {
  private final Pages pages;
  private final int column;
  private Pages.@Nullable Page page;
  private Batch rows = Batch.ONE_EMPTY_ROW;
  private ColumnVector values = new LongVector(new long[0], null, 0);
  private long first;
  private long end;

  Cursor(Pages pages, int column) {
    this.pages = pages;
    this.column = column;
  }

  /** Moves to the page of a position, and gives that row's index in it. */
  int seek(long position) {
    if (position < first || position >= end) {
      page = pages.containing(position);
      rows = pages.rowsOf(page);
      values = rows.column(column);
      first = page.first;
      end = page.end;
    }
    return (int) (position - first);
  }

  /** Its column in the current page. */
  ColumnVector values() {
    return values;
  }

  Batch rows() {
    return rows;
  }

  Pages.Page page() {
    return requireNonNull(page);
  }

  /** How many rows from a position on lie both in the current page and before {@code limit}. */
  int rowsUntil(long position, long limit) {
    return (int) (Math.min(end, limit) - position);
  }
}
