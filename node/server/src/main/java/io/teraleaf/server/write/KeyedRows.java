package io.teraleaf.server.write;

import io.teraleaf.cluster.transaction.LockedRows;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.storage.transaction.Conflicts;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch of changes, worked out in memory one row after another, and then written at once. It
 * holds the table's rows that have the keys in question, locked. For one thread.
 *
 * <p>Rows are known by their number in a pool, which only grows. Of these, the live ones are those
 * that the table is to have. A key that has been looked up has a slot, and it is taken if the
 * slot's row is live.
 *
 * <p>A key that no row has cannot be locked, so another transaction may insert it first. {@link
 * #write} then says that the batch must be worked out again, which finds and locks that row.
 */
final class KeyedRows {
  static final int NONE = KeySlots.NONE;

  /** Each lost race locks one more key, unless its row is deleted in time; this allows for that. */
  private static final int SPARE_ATTEMPTS = 1000;

  /** Keys on arrays are not looked up, so another try helps only after a race for another key. */
  private static final int ATTEMPTS_WITH_ARRAYS = 8;

  private final TableSchema table;
  private final StatementScope scope;
  private final MemoryBudget memory;
  private final List<KeySlots> keys = new ArrayList<>();
  private final BatchBuilder builder;
  private Batch pool;
  private final BitSet live = new BitSet();

  /** For each row, the place in {@link #stored} of the row that it replaces or is; or NONE. */
  private final IntArrayList origins = new IntArrayList();

  /** The rows that came from the table, and their ids. */
  private final IntArrayList stored = new IntArrayList();

  private final VectorBuilder storedIds = new VectorBuilder(RowIds.TYPE.layout(), 0);

  /** {@code memory} is resized to what this holds. */
  KeyedRows(TableSchema table, StatementScope scope, MemoryBudget memory) {
    this.table = table;
    this.scope = scope;
    this.memory = memory;
    for (IndexSchema index : table.indexes()) {
      if (index.isEnforced() && !table.hasArray(index)) {
        boolean leads = index.kind() == IndexSchema.Kind.PRIMARY && !mayYetFail(index);
        keys.add(leads ? 0 : keys.size(), new KeySlots(table, index));
      }
    }
    builder = new BatchBuilder(table.types(), 0);
    pool = builder.build();
  }

  static boolean hasUniqueKey(TableSchema table) {
    for (IndexSchema index : table.indexes()) {
      if (index.isEnforced()) {
        return true;
      }
    }
    return false;
  }

  /** Such a key is the table's last. */
  private static boolean mayYetFail(IndexSchema key) {
    return key.state() == IndexSchema.State.CHECKING;
  }

  int keyCount() {
    return keys.size();
  }

  Batch pool() {
    return pool;
  }

  /** Adds rows that are not live, and gives the number of the first. */
  int add(Batch rows) {
    int first = pool.size();
    builder.append(rows);
    pool = builder.build();
    origins.size(pool.size());
    Arrays.fill(origins.elements(), first, pool.size(), NONE);
    long bytes = builder.retainedBytes() + storedIds.retainedBytes() + 8L * pool.size();
    for (KeySlots key : keys) {
      key.follow(pool);
      bytes += key.retainedBytes();
    }
    memory.resize(bytes);
    return first;
  }

  /** Adds rows of the table that the caller has locked, and gives the number of the first. */
  int addStored(Batch rows, ColumnVector rowIds) {
    int first = add(rows);
    storedIds.appendRange(rowIds, 0, rows.size());
    for (int row = first; row < pool.size(); row++) {
      origins.set(row, stored.size());
      stored.add(row);
      insert(row);
    }
    return first;
  }

  /** Locks and adds the table's rows that share a key with some rows of the pool. */
  void lookUp(int first, int count) {
    for (KeySlots key : keys) {
      IntArrayList unknown = new IntArrayList();
      for (int row = first; row < first + count; row++) {
        if (!key.hasNull(row) && key.get(row) == NONE) {
          key.put(row);
          unknown.add(row);
        }
      }
      if (!unknown.isEmpty()) {
        // All keys of a row that is here are known, so none is found twice.
        LockedRows found = scope.lockKeys(table, key.index(), key.keysOf(unknown));
        if (found.rows().size() > 0) {
          addStored(found.rows(), found.rowIds());
        }
      }
    }
  }

  /**
   * The live row other than {@code except} that has one key of a row which has been looked up, or
   * NONE. No row may be skipped or overwritten for a key that is still being made, so that gives
   * error 1062 instead.
   */
  int holder(int key, int row, int except) {
    int holder = keys.get(key).get(row);
    if (holder == NONE || holder == except || !live.get(holder)) {
      return NONE;
    }
    if (mayYetFail(keys.get(key).index())) {
      throw duplicate(key, row);
    }
    return holder;
  }

  /** The first key of a row that a live row other than {@code except} has, or NONE. */
  int takenKey(int row, int except) {
    for (int key = 0; key < keys.size(); key++) {
      if (holder(key, row, except) != NONE) {
        return key;
      }
    }
    return NONE;
  }

  SqlException duplicate(int key, int row) {
    return Conflicts.duplicate(
        table, keys.get(key).index(), pool.select(keys.get(key).index().columns()), row);
  }

  /** Notes that a row is skipped, and words that only while warnings are kept. */
  void warnOfDuplicate(int key, int row, Warnings warnings, long earlierWarnings) {
    if (earlierWarnings + warnings.count() < Warnings.MAX_KEPT) {
      warnings.warn(ErrorCode.DUPLICATE_KEY, duplicate(key, row).getMessage());
    } else {
      warnings.addAll(List.of(), 1);
    }
  }

  boolean areIdentical(int left, int right) {
    for (ColumnVector column : pool.columns()) {
      if (RowOrder.compare(column, left, column, right, Collation.BINARY) != 0) {
        return false;
      }
    }
    return true;
  }

  void insert(int row) {
    live.set(row);
    for (int key = 0; key < keys.size(); key++) {
      keys.get(key).put(row);
    }
  }

  void delete(int row) {
    live.clear(row);
  }

  void replace(int old, int row) {
    delete(old);
    origins.set(row, origins.getInt(old));
    insert(row);
  }

  /**
   * Makes the table's rows the live ones. Gives false, with nothing changed, if another transaction
   * has inserted one of their keys.
   *
   * @param attempt how many times this batch has been worked out
   * @param rules are told of the changes, whose cascades follow at once; or null
   */
  boolean write(int attempt, @Nullable RowRules rules) {
    scope.nextStep();
    try {
      writeChanges(rules);
      scope.flush();
      return true;
    } catch (SqlException e) {
      if (e.code() != ErrorCode.DUPLICATE_KEY
          || attempt > SPARE_ATTEMPTS + (long) keys.size() * pool.size()) {
        throw e;
      }
      if (attempt > ATTEMPTS_WITH_ARRAYS && table.indexes().stream().anyMatch(table::hasArray)) {
        throw SqlException.notSupported(
            "skipping or overwriting a row for a key on an array (" + e.getMessage() + ")");
      }
      scope.undoStep();
      if (rules != null) {
        rules.references().forgetRemovals();
      }
      return false;
    }
  }

  private void writeChanges(@Nullable RowRules rules) {
    IntArrayList inserted = new IntArrayList();
    IntArrayList updated = new IntArrayList();
    IntArrayList updatedOrigins = new IntArrayList();
    boolean[] kept = new boolean[stored.size()];
    for (int row = live.nextSetBit(0); row >= 0; row = live.nextSetBit(row + 1)) {
      int origin = origins.getInt(row);
      if (origin == NONE) {
        inserted.add(row);
        continue;
      }
      kept[origin] = true;
      if (stored.getInt(origin) != row) {
        updated.add(row);
        updatedOrigins.add(origin);
      }
    }
    IntArrayList deletedOrigins = new IntArrayList();
    for (int origin = 0; origin < kept.length; origin++) {
      if (!kept[origin]) {
        deletedOrigins.add(origin);
      }
    }
    if (!deletedOrigins.isEmpty()) {
      List<Integer> all = table.allColumns();
      Batch old = storedRows(deletedOrigins);
      if (rules != null) {
        rules.references().deleting(table, all, old);
      }
      scope.delete(table, idsOf(deletedOrigins), all, old);
    }
    if (!updated.isEmpty()) {
      Batch old = storedRows(updatedOrigins);
      Batch changed = rows(updated);
      if (rules != null) {
        rules.updating(old, changed);
      }
      scope.update(table, idsOf(updatedOrigins), old, changed);
    }
    if (rules != null) {
      // Before the inserts, which are no children of the rows that they replace.
      rules.references().followRemovals();
    }
    if (!inserted.isEmpty()) {
      Batch added = rows(inserted);
      if (rules != null) {
        rules.inserting(added);
      }
      scope.insert(table, added);
    }
  }

  private ColumnVector idsOf(IntArrayList places) {
    return storedIds.build().gather(places.elements(), places.size());
  }

  private Batch storedRows(IntArrayList places) {
    int[] rows = new int[places.size()];
    Arrays.setAll(rows, place -> stored.getInt(places.getInt(place)));
    return pool.gather(rows, rows.length);
  }

  Batch rows(IntArrayList numbers) {
    return pool.gather(numbers.elements(), numbers.size());
  }
}
