package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.schema.ChangeLog;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.Executor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change to a table's rows, with all that follows for its hidden tables or its copies. */
final class TableChanges {
  private final PartitionCalls calls;
  private final KeyTables keyTables;
  private final ReferenceCopies copies;

  TableChanges(PartitionCalls calls, Executor executor) {
    this.calls = calls;
    keyTables = new KeyTables(calls);
    copies = new ReferenceCopies(calls, executor);
  }

  void insert(TableSchema table, Batch rows) {
    List<IndexSchema> keys = KeyTables.keysOf(table);
    insert(table, rows, keys, keys.stream().map(key -> rows.select(key.columns())).toList());
    ChangeLog log = keptLog(table);
    if (log != null) {
      note(table, log, rows.select(log.columns()));
    }
  }

  private static @Nullable ChangeLog keptLog(TableSchema table) {
    ChangeLog log = table.evolution().log();
    return log != null && log.kept() ? log : null;
  }

  private void note(TableSchema table, ChangeLog log, Batch notes) {
    if (notes.size() > 0) {
      calls.append(calls.pin(log.tableFor(table)), notes);
    }
  }

  private void insert(TableSchema table, Batch rows, List<IndexSchema> keys, List<Batch> added) {
    calls.announceIrregularDates(table, rows);
    if (table.options().reference()) {
      calls.appendNow(table, rows);
      copies.append(table, rows);
    } else if (keys.isEmpty()) {
      calls.append(table, rows);
    } else {
      calls.appendNow(table, rows);
      for (int key = 0; key < keys.size(); key++) {
        keyTables.add(table, keys.get(key), added.get(key), key == keys.size() - 1);
      }
    }
  }

  /** {@code old} has the listed columns of the rows. */
  void delete(TableSchema table, ColumnVector rowIds, List<Integer> columns, Batch old) {
    calls.delete(table, rowIds, old.size());
    if (table.options().reference()) {
      List<Integer> all = table.allColumns();
      copies.delete(table, select(table, all, columns, old));
    }
    for (IndexSchema key : KeyTables.keysOf(table)) {
      keyTables.remove(table, key, select(table, key.columns(), columns, old));
    }
    ChangeLog log = keptLog(table);
    if (log != null) {
      note(table, log, select(table, log.columns(), columns, old));
    }
  }

  private static Batch select(
      TableSchema table, List<Integer> wanted, List<Integer> given, Batch rows) {
    if (!given.containsAll(wanted)) {
      // The statement was planned before the key or the log was made.
      throw Catalog.changed(table);
    }
    return rows.select(wanted.stream().map(given::indexOf).toList());
  }

  /** A key that stays as it was is left alone, so that the change may stay in one partition. */
  void update(TableSchema table, ColumnVector rowIds, Batch old, Batch rows) {
    calls.delete(table, rowIds, old.size());
    if (table.options().reference()) {
      copies.delete(table, old);
    }
    List<IndexSchema> keys = new ArrayList<>(0);
    List<Batch> added = new ArrayList<>(0);
    for (IndexSchema key : KeyTables.keysOf(table)) {
      Batch before = old.select(key.columns());
      Batch after = rows.select(key.columns());
      int[] changed = KeyTables.changed(before, after, table.typesOf(key.columns()));
      if (changed.length > 0) {
        keyTables.remove(table, key, before.gather(changed, changed.length));
        keys.add(key);
        added.add(after.gather(changed, changed.length));
      }
    }
    insert(table, rows, keys, added);
    ChangeLog log = keptLog(table);
    if (log != null) {
      Batch before = old.select(log.columns());
      Batch after = rows.select(log.columns());
      int[] changed = KeyTables.changed(before, after, table.typesOf(log.columns()));
      note(table, log, before);
      note(table, log, after.gather(changed, changed.length));
    }
  }
}
