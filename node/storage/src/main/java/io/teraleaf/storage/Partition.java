package io.teraleaf.storage;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.table.TableStats;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;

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
 * code is {@code COMMIT_OUTCOME_UNKNOWN}: then a restart may still find it in the log.
 */
public interface Partition extends AutoCloseable {
  /**
   * Starts a transaction, unless it is active already. Call it only ahead of the transaction's
   * first append here, so that one which a restart has lost cannot go on with half of its rows.
   */
  void begin(long transactionId);

  /**
   * Adds rows with all of the table's columns, creating the table if need be. Several threads may
   * append for one statement at once. Statement numbers only rise, and an undone one is not used
   * again. After a failure the statement must be undone before the transaction can go on.
   */
  void append(long transactionId, int statement, TableSchema table, Batch rows);

  /** Discards what the transaction's latest statement appended, and refuses its late appends. */
  void undoStatement(long transactionId, int statement);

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
   * Commits durably at the home's timestamp. Does nothing if that has been done. After a failure
   * the transaction is still prepared.
   */
  void commitPrepared(long transactionId, long timestamp);

  /** Discards an active or prepared transaction. Does nothing for any other. */
  void abort(long transactionId);

  /** Aborts every transaction that has not begun to prepare or commit. */
  void abortActive();

  /** As the home: gives the commit timestamp, or aborts the transaction for good and gives none. */
  OptionalLong resolve(long transactionId);

  /** Drops a decision that every participant has durably. A crash may bring it back. */
  void forget(long transactionId);

  /** A transaction leaves this list only once its outcome is durable here. */
  List<InDoubt> inDoubt();

  List<Decision> decisions();

  /**
   * The rows that a view sees; none for a table that has had no append here. First waits for
   * transactions on the table that may commit at or below the view's timestamp.
   *
   * @throws SqlException {@code LOCK_WAIT_TIMEOUT} if one stays undecided, {@code TABLE_CHANGED} if
   *     the table was dropped, {@code SNAPSHOT_TOO_OLD} if that version is no longer kept
   */
  TableSnapshot snapshot(long tableId, ReadView view);

  /**
   * Says that no snapshot will be taken below this timestamp, so that what flushes and merges have
   * replaced can go. Open snapshots are not affected. Cheap when there is nothing to free.
   */
  void releaseBefore(long timestamp);

  /** The tables that have had an append and were not dropped. */
  Set<Long> tableIds();

  TableStats tableStats(long tableId);

  /** Drops a table durably. Transactions that have appended to it can no longer commit. */
  void dropTable(long tableId);

  /** Works on the rows committed so far; fails with {@code INTERRUPTED} once it is cancelled. */
  void optimize(long tableId, OptimizeMode mode, BooleanSupplier cancelled);

  default void optimize(long tableId, OptimizeMode mode) {
    optimize(tableId, mode, () -> false);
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
