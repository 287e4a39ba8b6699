package io.teraleaf.cluster.index;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.KeyTables;
import io.teraleaf.cluster.transaction.LockedRows;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills the key table of a unique index in state CHECKING, in short transactions beside those of
 * the table's writers. These add the keys of their new rows, and remove those of deleted rows if
 * they find them. So once the key table has no stray key, it is complete and the index is unique
 * exactly if one snapshot shows as many keys as rows.
 */
final class KeyBackfill {
  private static final int MAX_PASSES = 8;
  private static final int FIRST_KEYS = 64;
  private static final int MAX_KEYS = 4096;

  /** About the most that the rows of one transaction take. */
  private static final long MAX_LOCKED_BYTES = 4 << 20;

  /** A transaction that holds many rows gives way this soon, so as not to keep their writers. */
  private static final Duration BRIEF_WAIT = Duration.ofMillis(50);

  private final Aggregator aggregator;
  private final TableSchema table;
  private final IndexSchema index;
  private final TableSchema keyTable;
  private final IndexSchema keyTableIndex;
  private final Patience patience;
  private volatile @Nullable StatementScope running;
  private int keysAtOnce = FIRST_KEYS;

  KeyBackfill(Aggregator aggregator, TableSchema table, IndexSchema index, Patience patience) {
    this.aggregator = aggregator;
    this.table = table;
    this.index = index;
    this.patience = patience;
    keyTable = table.keyTable(index);
    keyTableIndex = keyTable.indexes().getFirst();
    patience.context().onCancel(this::cancel);
  }

  /** Fails with error 1062 if two rows have one key. */
  void run() {
    // Writers from before CHECKING may have deleted rows whose keys later writers had added.
    forAllKeys(keyTable, keyTableIndex, this::removeStrays);
    // A pass can be spoilt only by a writer that repeats a key before the pass has reached it.
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      forAllKeys(table, index, this::addMissing);
      if (isComplete()) {
        return;
      }
    }
    throw new SqlException(
        ErrorCode.DUPLICATE_KEY,
        "Concurrent writes keep making duplicate entries for key '" + index.name() + "'");
  }

  private void removeStrays(StatementScope statement, Batch keys) {
    LockedRows entries = statement.lockKeys(keyTable, keyTableIndex, keys);
    BitSet used = new BitSet();
    Arrays.stream(lockRows(statement, keys).keys()).forEach(used::set);
    int[] strays =
        IntStream.range(0, entries.keys().length)
            .filter(entry -> !used.get(entries.keys()[entry]))
            .toArray();
    statement.delete(
        keyTable,
        entries.rowIds().gather(strays, strays.length),
        keyTableIndex.columns(),
        entries.rows().gather(strays, strays.length));
  }

  /** Adds a key for each row that has none of its own, so the key table refuses a duplicate. */
  private void addMissing(StatementScope statement, Batch keys) {
    LockedRows rows = lockRows(statement, keys);
    int[] eachRow = firstOfEachRow(rows).toArray();
    if (eachRow.length == 0) {
      return;
    }
    Batch wanted = rows.rows().select(index.columns()).gather(eachRow, eachRow.length);
    LockedRows entries = statement.lockKeys(keyTable, keyTableIndex, wanted);
    BitSet present = new BitSet();
    firstOfEachRow(entries).forEach(entry -> present.set(entries.keys()[entry]));
    int[] missing = IntStream.range(0, wanted.size()).filter(key -> !present.get(key)).toArray();
    statement.insert(keyTable, wanted.gather(missing, missing.length));
  }

  /** A row is listed once for each time that its key was sought. */
  private static IntStream firstOfEachRow(LockedRows rows) {
    Map<Integer, LongOpenHashSet> seen = new HashMap<>();
    return IntStream.range(0, rows.keys().length)
        .filter(row ->
            seen.computeIfAbsent(RowIds.partition(rows.rowIds(), row), _ -> new LongOpenHashSet())
                .add(RowIds.address(rows.rowIds(), row)));
  }

  private LockedRows lockRows(StatementScope statement, Batch keys) {
    LockedRows rows = statement.lockKeys(table, index, keys);
    long affordable = MAX_LOCKED_BYTES * keys.size() / (rows.rows().sizeBytes() + 1);
    keysAtOnce = Math.clamp(affordable, 1, Math.min(2 * keysAtOnce, MAX_KEYS));
    return rows;
  }

  private void forAllKeys(
      TableSchema source, IndexSchema key, BiConsumer<StatementScope, Batch> change) {
    try (Transaction reader = aggregator.begin(Isolation.READ_COMMITTED, true);
        StatementScope statement = reader.startStatement()) {
      scan(
          statement,
          source,
          key,
          keys -> {
            for (int from = 0; from < keys.size(); ) {
              int count = Math.min(keysAtOnce, keys.size() - from);
              if (tryToCommit(keys.slice(from, count), change)) {
                from += count;
              } else {
                keysAtOnce = Math.max(1, count / 4);
              }
            }
          });
    }
  }

  /** False if it gave way to another transaction. One key alone waits for as long as it may. */
  private boolean tryToCommit(Batch keys, BiConsumer<StatementScope, Batch> change) {
    boolean alone = keys.size() == 1;
    try (Transaction transaction = aggregator.begin(Isolation.READ_COMMITTED, false)) {
      try (StatementScope statement =
          transaction.startStatement(alone ? patience.lockWait() : BRIEF_WAIT)) {
        running = statement;
        patience.context().checkCancelled();
        change.accept(statement, keys);
        statement.complete();
      }
      transaction.commit();
      return true;
    } catch (SqlException e) {
      if (e.code() == ErrorCode.DEADLOCK || (e.code() == ErrorCode.LOCK_WAIT_TIMEOUT && !alone)) {
        return false;
      }
      throw e;
    }
  }

  private void cancel() {
    StatementScope statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  private boolean isComplete() {
    try (Transaction reader = aggregator.begin(Isolation.READ_COMMITTED, true);
        StatementScope statement = reader.startStatement()) {
      return scan(statement, table, index, _ -> {})
          == scan(statement, keyTable, keyTableIndex, _ -> {});
    }
  }

  /** Hands on the keys that have no NULL, and gives their number. */
  private long scan(
      StatementScope statement, TableSchema source, IndexSchema key, Consumer<Batch> reader) {
    Query query =
        new Query(new Plan.Gather(new Plan.Scan(source, key.columns(), List.of())), List.of());
    long count = 0;
    try (ResultStream rows = statement.query(query, patience.context())) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        Batch keys = KeyTables.entries(source, key, batch);
        count += keys.size();
        reader.accept(keys);
      }
    }
    return count;
  }
}
