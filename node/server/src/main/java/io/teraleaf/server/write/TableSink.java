package io.teraleaf.server.write;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.load.RowSink;
import io.teraleaf.mysql.handler.Completion;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the converted rows of an INSERT or LOAD DATA, numbers them, and writes them. */
final class TableSink implements RowSink {
  private static final Batch NO_ROWS = new Batch(List.of(), 0);

  private final TableSchema table;
  private final @Nullable GeneratedIds ids;
  private final @Nullable Upsert upsert;
  private final RowRules rules;
  private final WriteContext context;
  private final boolean takesTurns;
  private final Tally tally = new Tally();
  private boolean listsRows;

  TableSink(
      TableSchema table,
      @Nullable GeneratedIds ids,
      @Nullable Upsert upsert,
      RowRules rules,
      WriteContext context) {
    this.rules = rules;
    this.table = table;
    this.ids = ids;
    this.upsert = upsert;
    this.context = context;
    takesTurns = ids != null || KeyedRows.hasUniqueKey(table) || rules.limitsNewRows();
    tally.ignoring = upsert != null && upsert.ignores();
  }

  /** Says that the statement lists so many rows, whose generated ids must be consecutive. */
  void expect(long rows) {
    listsRows = true;
    if (ids != null) {
      ids.expect(rows);
    }
  }

  /** For notes on conversions; {@link #finish} adds them to the statement's warnings. */
  Warnings notes() {
    return tally.notes;
  }

  @Override
  public boolean takesTurns() {
    return takesTurns;
  }

  @Override
  public Batch inTurn(Batch rows) {
    if (rows.size() == 0) {
      return rows;
    }
    context.query().checkCancelled();
    GeneratedIds.Numbered numbered =
        ids == null ? new GeneratedIds.Numbered(rows, new boolean[0]) : ids.number(rows);
    if (upsert != null) {
      tally.add(upsert.write(numbered, tally.records, listsRows));
      tally.records += rows.size();
      return NO_ROWS;
    }
    rules.checks.require(rows);
    rules.inserting(numbered.rows());
    if (ids != null) {
      ids.noteInserted(numbered, null);
    }
    return numbered.rows();
  }

  @Override
  public void accept(Batch rows) {
    if (rows.size() == 0) {
      return;
    }
    context.query().checkCancelled();
    context.scope().insert(table, rows);
    synchronized (this) {
      tally.records += rows.size();
      tally.inserted += rows.size();
    }
  }

  /** {@code info} gives the line for the user, but for its count of warnings; or nothing. */
  synchronized Written finish(Function<Tally, String> info) {
    Warnings warnings = context.warnings();
    if (tally.notes.count() > 0) {
      warnings.addAll(tally.notes.entries(), tally.notes.count());
    }
    String counts = info.apply(tally);
    long generated = ids == null ? 0 : ids.firstGenerated();
    return new Written(
        new Completion(
            tally.affectedRows(),
            tally.foundRows(),
            generated != 0 || ids == null ? generated : ids.lastWritten(),
            counts.isEmpty() ? "" : counts + "  Warnings: " + warnings.count()),
        generated);
  }
}
