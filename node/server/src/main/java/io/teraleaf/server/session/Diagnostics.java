package io.teraleaf.server.session;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import java.util.ArrayList;
import java.util.List;

/** What the latest statement left for SHOW WARNINGS and ROW_COUNT(). */
record Diagnostics(List<Warnings.Entry> entries, long count, long rowCount) {
  /** The row count of a statement that gave rows or failed. */
  static final long NO_ROW_COUNT = -1;

  static final Diagnostics NONE = new Diagnostics(List.of(), 0, NO_ROW_COUNT);

  static Diagnostics of(Warnings warnings, long rowCount, boolean keepNotes) {
    List<Warnings.Entry> all = warnings.entries();
    List<Warnings.Entry> kept =
        keepNotes
            ? all
            : all.stream().filter(entry -> entry.level() != Warnings.Level.NOTE).toList();
    return new Diagnostics(kept, warnings.count() - all.size() + kept.size(), rowCount);
  }

  Diagnostics withError(SqlException failure) {
    List<Warnings.Entry> extended = new ArrayList<>(entries);
    extended.add(new Warnings.Entry(Warnings.Level.ERROR, failure.code(), failure.getMessage()));
    return new Diagnostics(extended, count + 1, NO_ROW_COUNT);
  }

  List<Warnings.Entry> errors() {
    return entries.stream().filter(entry -> entry.level() == Warnings.Level.ERROR).toList();
  }
}
