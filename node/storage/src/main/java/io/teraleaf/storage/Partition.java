package io.teraleaf.storage;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.replica.Replica;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableUsage;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import io.teraleaf.storage.transaction.WriteStep;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a database: the durable, versioned rows of all its tables, with one log.
 *
 * <p>Every call blocks and is safe from any thread. A transaction goes through these states, of
 * which only the last two survive a restart:
 *
 * <pre>
 * begin -> active -> commit, commitAsHome       -> committed
 *          active -> prepare -> commitPrepared  -> committed
 *          active or prepared -> abort          -> gone
 * </pre>
 *
 * <p>A call that needs an active transaction and finds none fails with {@code
 * TRANSACTION_ROLLED_BACK}. A commit or prepare that fails has aborted the transaction, unless the
 * code is {@code COMMIT_OUTCOME_UNKNOWN}: then a restart or the next primary may still find it in
 * the log. On a copy that is not the primary, whatever reads rows or changes anything fails with
 * {@code NOT_PRIMARY}.
 */
public interface Partition extends AutoCloseable {
  Replica replica();

  /** The transactions that have begun and not ended, prepared ones too. */
  List<Long> active();

  /**
   * Starts a transaction, unless it is active already. Call it only ahead of the transaction's
   * first append here, so that one which a restart has lost cannot go on with half of its rows.
   */
  void begin(long transactionId);

  /**
   * Adds rows with all of the table's columns. Several threads may append for one step at once. It
   * waits for any transaction that has added or deleted one of their unique keys. After a failure
   * of this or of {@link #delete}, the step must be undone before the transaction can go on.
   *
   * @throws SqlException {@code DUPLICATE_KEY} for an enforced local key, {@code WRITE_CONFLICT},
   *     {@code LOCK_WAIT_TIMEOUT}, or what ended the wait
   */
  void append(WriteStep step, TableSchema table, Batch rows);

  /**
   * Locks rows until the transaction ends, and tells for each whether it did; only {@code
   * SKIP_LOCKED} leaves any out. The addresses come from a snapshot whose timestamp is in use.
   *
   * @throws SqlException {@code WRITE_CONFLICT} if a commit has changed one since. Without a
   *     snapshot in the step, the newest row with its unique key is then locked, so that the
   *     statement's next try gets it. {@code LOCK_NOWAIT}, {@code LOCK_WAIT_TIMEOUT}
   */
  boolean[] lock(WriteStep step, TableSchema table, long[] addresses, LockPolicy policy);

  /** Locks rows as {@link #lock} does, waiting, and deletes them. */
  void delete(WriteStep step, TableSchema table, long[] addresses);

  /**
   * Locks and gives the newest rows with some keys of any index, the step's own rows included. It
   * first waits for any transaction that has added or locked such a row. Their addresses are good
   * for this step and the next.
   *
   * @param keys the index's columns in its order, or the first of an ordered one; a key with a NULL
   *     finds nothing
   */
  KeyMatches lockKeys(WriteStep step, TableSchema table, IndexSchema index, Batch keys);

  /**
   * Tells for each key whether {@link #lockKeys} would find a row, and locks none. Where only rows
   * that other transactions have added or locked have a key, it waits for those.
   */
  boolean[] findKeys(WriteStep step, TableSchema table, IndexSchema index, Batch keys);

  /**
   * Takes back the changes of a step and all later ones, and refuses their late calls. Locks stay.
   */
  void undoFrom(long transactionId, int step);

  /** The waits that are under way. */
  List<LockWait> waits();

  /** Ends a transaction's waits, if it has any, with an error. */
  void interrupt(long transactionId, SqlException reason);

  /** Takes a newer version of a table that has had an append here; ignores any other. */
  void redefine(TableSchema table);

  /**
   * Brings an index up to its target for the rows committed so far, while writes go on.
   *
   * @param anew whether pieces that are on target are written again too
   * @param coreShare the most of one core's time that it takes, up to 1
   */
  void buildIndex(
      TableSchema table,
      IndexSchema index,
      boolean anew,
      double coreShare,
      BooleanSupplier cancelled);

  IndexCoverage coverageOf(long tableId, long indexId);

  /** Fails with {@code DUPLICATE_KEY} if two committed rows here have one key. */
  void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled);

  List<SegmentDescription> segmentsOf(long tableId);

  /** Writes the segments that a commit or prepare would have to, so that it will be quick. */
  void writeOut(long transactionId);

  /** Commits durably in one phase, and gives the timestamp. */
  long commit(long transactionId);

  /**
   * Promises durably that the transaction can commit, and gives a timestamp that it must commit
   * above.
   *
   * @param home the index of the deciding partition
   */
  long prepare(long transactionId, int home);

  /** Commits in one phase above a timestamp, and remembers the decision until {@link #forget}. */
  long commitAsHome(long transactionId, long aboveTimestamp);

  /**
   * Commits at the home's timestamp. Does nothing if that has been done. After a failure, or a
   * crash before the next sync, the transaction is still prepared.
   */
  void commitPrepared(long transactionId, long timestamp);

  /** Makes durable all that has been committed here. */
  void sync();

  /** Discards an active transaction, or a prepared one, which a crash may bring back. */
  void abort(long transactionId);

  /** Discards a transaction unless it has begun to prepare or commit. */
  void abortIfActive(long transactionId);

  /**
   * What became of a transaction that was to commit or be decided here. It aborts nothing.
   *
   * @param floor a timestamp that the commit had to be above, or {@code Long.MAX_VALUE} for one
   *     that is in doubt elsewhere, whose decision is therefore kept
   */
  Outcome outcome(long transactionId, long floor);

  /** Drops a decision that every participant has durably. A crash may bring it back. */
  void forget(long transactionId);

  /** The outcome of a transaction that has left this list is durable after {@link #sync}. */
  List<InDoubt> inDoubt();

  List<Decision> decisions();

  /**
   * The rows that a view sees; none for a table that has had no append here. First waits for
   * transactions on the table that may commit at or below the view's timestamp.
   *
   * @param seek with one, the rows outside its ranges may or may not be shown, and it waits only
   *     for transactions that touch the ranges
   * @throws SqlException {@code LOCK_WAIT_TIMEOUT} if one stays undecided, {@code TABLE_CHANGED} if
   *     the table was dropped, {@code SNAPSHOT_TOO_OLD} if that version is no longer kept
   */
  TableSnapshot snapshot(long tableId, ReadView view, @Nullable Seek seek);

  /** The same rows with the columns of any version of the table. The seek names their slots. */
  TableSnapshot snapshot(TableSchema table, ReadView view, @Nullable Seek seek);

  /**
   * Says that no snapshot will be taken below this timestamp, so that what flushes and merges have
   * replaced can go. Open snapshots are not affected. Cheap when there is nothing to free.
   */
  void releaseBefore(long timestamp);

  /** The tables that have had an append and were not dropped. */
  Set<Long> tableIds();

  TableStats tableStats(long tableId);

  /** On a primary. It reads no rows. */
  TableUsage tableUsage(long tableId);

  /** Some of the newest committed rows. It waits for no transaction. */
  Batch sample(TableSchema table, RowSampler.Request request, long seed);

  /** Drops a table durably. Transactions that have appended to it can no longer commit. */
  void dropTable(long tableId);

  /**
   * Works on the rows committed so far; fails with {@code INTERRUPTED} once it is cancelled.
   *
   * @param coreShare the most of one core's time that its merges take, up to 1
   */
  void optimize(long tableId, OptimizeMode mode, double coreShare, BooleanSupplier cancelled);

  default void optimize(long tableId, OptimizeMode mode) {
    optimize(tableId, mode, 1, () -> false);
  }

  /** Records the whole state, so that the log so far can go. */
  void checkpoint();

  /** Does the flushes, merges and checkpoint that are due, on this thread. */
  void maintain();

  /** Closes the partition and deletes its folder, once its last snapshot is closed. */
  void drop();

  /** Aborts active transactions and takes a checkpoint. Open snapshots stay readable. */
  @Override
  void close();
}
