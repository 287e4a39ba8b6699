package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import java.util.List;

/**
 * A leaf as another node sees it, or its own aggregator. Every call blocks, and any thread may make
 * it. One that names a {@link Primary} fails with {@code NOT_PRIMARY} unless the leaf serves it.
 *
 * <p>An instance stands for one unbroken contact. When that ends the leaf aborts the transactions
 * that began through it and are not prepared, and the instance fails every call with error 1429.
 */
public interface Leaf {
  /** The transactions that a partition has prepared and not settled. */
  record Doubts(PartitionId partition, List<Long> transactions) {}

  /** Error 1402, which promises that none of a transaction's rows is stored. */
  static SqlException rolledBack(RuntimeException cause) {
    if (cause instanceof SqlException error && error.code() == ErrorCode.TRANSACTION_ROLLED_BACK) {
      return error;
    }
    return new SqlException(
        ErrorCode.TRANSACTION_ROLLED_BACK,
        "The transaction was rolled back: " + cause.getMessage(),
        cause);
  }

  boolean isReachable();

  /** Whether calls run on the caller's thread, with no round trip to overlap. */
  boolean isInProcess();

  /** Starts a fragment. Closing the result closes the inputs. */
  ResultStream run(
      Plan fragment, List<BatchStream> inputs, ReadTarget target, QueryContext context);

  /** Starts the input of an exchange, whose rows the receivers then fetch from this leaf. */
  Supply supply(
      Plan.Exchange exchange,
      List<BatchStream> inputs,
      ReadTarget target,
      Routing routing,
      QueryContext context);

  LeafStorage storage();

  /**
   * This and the next four calls do what those of {@link Partition} do. However they end, the
   * aggregator's clock is then past what they waited for.
   */
  void append(WriteTarget target, Batch rows);

  boolean[] lock(WriteTarget target, long[] addresses, LockPolicy policy);

  void delete(WriteTarget target, long[] addresses);

  KeyMatches lockKeys(WriteTarget target, IndexSchema index, Batch keys);

  boolean[] findKeys(WriteTarget target, IndexSchema index, Batch keys);

  /** Opens the way for many appends, which need not wait for one another. */
  RowWriter openWriter(WriteTarget target);

  void undoFrom(Primary primary, long transaction, int step);

  /** The waits for locks in all of the leaf's partitions. */
  List<LockWait> waits();

  /** Ends a transaction's waits for locks, if it has any here, with an error. */
  void interrupt(long transaction, SqlException reason);

  /** Writes the segments that the transaction's commit would have to. */
  void writeOut(List<Primary> primaries, long transaction);

  /**
   * Has each durably promise to commit on demand, at a timestamp above the one that this gives.
   *
   * @param home the index of the partition that decides
   */
  long prepare(List<Primary> primaries, long transaction, int home);

  /**
   * Durably commits in one phase, at a timestamp above {@code floor}, which it gives. After any
   * failure but {@code NOT_PRIMARY} and error 1402 the outcome is unknown.
   *
   * @param prepared the indexes of the partitions for which the decision is to be remembered
   */
  long commit(Primary home, long transaction, long floor, List<Integer> prepared);

  /**
   * Commits a prepared transaction; does nothing if that has been done. Until {@link
   * #syncOutcomes}, a crash may leave it prepared again.
   */
  void commitPrepared(List<Primary> primaries, long transaction, long timestamp);

  /** Discards an open or prepared transaction, in those of the partitions that the leaf serves. */
  void abort(List<Primary> primaries, long transaction);

  /** See {@link Partition#outcome}. */
  Outcome outcome(Primary home, long transaction, long floor);

  /**
   * Makes durable, on all in-sync copies, the outcomes of the transactions that it does not list. A
   * partition that cannot is left out of the answer.
   */
  List<Doubts> syncOutcomes(List<Primary> primaries);
}
