package io.teraleaf.server.write;

import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.plan.Query;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One try of an UPDATE. */
final class RowUpdate {
  private final TableSchema table;
  private final RowAssigner assigner;
  private final RowRules rules;
  private final boolean ignore;
  private final @Nullable GeneratedIds ids;
  private final SpoolFolder spools;
  private final WriteContext context;
  private final StatementScope scope;

  /** Apart from the query's warnings, which are errors without IGNORE. */
  private final Warnings notes = new Warnings();

  /** Rows with new keys wait here until every old key is gone, so that their order is no matter. */
  private @Nullable RowSpool moved;

  private long matched;
  private long changed;

  /** {@code ids} is given if the AUTO_INCREMENT column is assigned. */
  RowUpdate(
      TableSchema table,
      RowAssigner assigner,
      RowRules rules,
      boolean ignore,
      @Nullable GeneratedIds ids,
      SpoolFolder spools,
      WriteContext context) {
    this.table = table;
    this.assigner = assigner;
    this.rules = rules;
    this.ignore = ignore;
    this.ids = ids;
    this.spools = spools;
    this.context = context;
    scope = context.scope();
  }

  Completion run(Query rows, boolean joined) {
    try {
      RowsToChange.forEach(table, rows, joined, context, this::update);
      failOnWarning();
      if (moved != null) {
        for (Batch batch = moved.next(); batch != null; batch = moved.next()) {
          scope.insert(table, batch);
        }
      }
    } finally {
      if (moved != null) {
        moved.close();
      }
    }
    Warnings warnings = context.warnings();
    if (notes.count() > 0) {
      warnings.addAll(notes.entries(), notes.count());
    }
    return completion(matched, changed, warnings);
  }

  static Completion completion(long matched, long changed, Warnings warnings) {
    return new Completion(
        changed,
        matched,
        0,
        "Rows matched: " + matched + "  Changed: " + changed + "  Warnings: " + warnings.count());
  }

  private void failOnWarning() {
    if (!ignore) {
      context.failOnWarning();
    }
  }

  private void update(Batch input, ColumnVector rowIds) {
    failOnWarning();
    Batch before = new Batch(input.columns().subList(0, table.columns().size()), input.size());
    Batch after = assign(input, rowIds);
    matched += before.size();
    int[] rows = assigner.changedRows(before, after);
    if (rules.limitsChanges()) {
      rows = allowed(rows, before, after, rowIds);
    }
    if (rows.length == before.size()) {
      change(rowIds, before, after);
      return;
    }
    scope.lock(table, rowIds, LockPolicy.WAIT);
    if (rows.length > 0) {
      change(
          rowIds.gather(rows, rows.length),
          before.gather(rows, rows.length),
          after.gather(rows, rows.length));
    }
  }

  private Batch assign(Batch before, ColumnVector rowIds) {
    try {
      return assigner.apply(before, notes, row -> matched + row + 1);
    } catch (SqlException e) {
      // The error counts only if the rows are still as they were read.
      scope.lock(table, rowIds, LockPolicy.WAIT);
      throw e;
    }
  }

  /** Those of some rows whose change breaks no constraint. */
  private int[] allowed(int[] rows, Batch before, Batch after, ColumnVector rowIds) {
    try {
      Faults faults = rules.faultsOf(KeyValues.only(before, rows), KeyValues.only(after, rows));
      return Arrays.stream(faults.keep(notes)).map(index -> rows[index]).toArray();
    } catch (SqlException e) {
      if (e.code() == ErrorCode.CHECK_VIOLATED) {
        scope.lock(table, rowIds, LockPolicy.WAIT);
      }
      throw e;
    }
  }

  private void change(ColumnVector rowIds, Batch before, Batch after) {
    if (ids != null) {
      ids.passOver(after);
    }
    if (!assigner.movedKeys(before, after)) {
      rules.updating(before, after);
      scope.update(table, rowIds, before, after);
      changed += after.size();
    } else if (ignore) {
      moveWherePossible(rowIds, before, after);
    } else {
      List<Integer> all = table.allColumns();
      rules.updating(before, after);
      scope.delete(table, rowIds, all, before);
      if (moved == null) {
        moved = spools.newSpool(context.query().memory());
      }
      moved.add(after);
      changed += after.size();
    }
  }

  /** Changes rows in their order, and skips each whose new key is taken when its turn comes. */
  private void moveWherePossible(ColumnVector rowIds, Batch before, Batch after) {
    scope.lock(table, rowIds, LockPolicy.WAIT);
    try (MemoryBudget memory = context.query().memoryFor("rows with the same keys")) {
      for (int attempt = 1; ; attempt++) {
        KeyedRows rows = new KeyedRows(table, scope, memory);
        int firstOld = rows.addStored(before, rowIds);
        int firstNew = rows.add(after);
        rows.lookUp(firstNew, after.size());
        Warnings skipped = new Warnings();
        IntArrayList taken = new IntArrayList();
        for (int row = 0; row < after.size(); row++) {
          int key = rows.takenKey(firstNew + row, firstOld + row);
          if (key == KeyedRows.NONE) {
            rows.replace(firstOld + row, firstNew + row);
            taken.add(row);
          } else {
            rows.warnOfDuplicate(key, firstNew + row, skipped, notes.count());
          }
        }
        if (rows.write(attempt, null)) {
          int[] written = taken.toIntArray();
          rules.updating(KeyValues.only(before, written), KeyValues.only(after, written));
          changed += after.size() - skipped.count();
          notes.addAll(skipped.entries(), skipped.count());
          return;
        }
      }
    }
  }
}
