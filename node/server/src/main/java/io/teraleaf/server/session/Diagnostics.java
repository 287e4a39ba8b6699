package io.teraleaf.server.session;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** Whether a statement only looks at the diagnostics, where any other replaces them. */
  static boolean outlast(Statement statement) {
    return statement instanceof Statement.ShowWarnings
        || statement instanceof Statement.Procedural(ProgramStatement.Get _);
  }

  Diagnostics withoutConditions() {
    return count == 0 ? this : new Diagnostics(List.of(), 0, rowCount);
  }

  /** Passes the conditions on to another statement, but for one that it is to raise itself. */
  void copyTo(Warnings warnings, Warnings.@Nullable Entry except) {
    List<Warnings.Entry> kept = new ArrayList<>(entries);
    boolean removed = kept.reversed().remove(except);
    warnings.addAll(kept, removed ? count - 1 : count);
  }

  Diagnostics withError(SqlException failure) {
    List<Warnings.Entry> extended = new ArrayList<>(entries);
    extended.add(failure.condition());
    return new Diagnostics(extended, count + 1, NO_ROW_COUNT);
  }

  List<Warnings.Entry> errors() {
    return entries.stream().filter(entry -> entry.level() == Warnings.Level.ERROR).toList();
  }
}
