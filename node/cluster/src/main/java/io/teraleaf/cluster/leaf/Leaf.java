package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/**
 * A leaf as its aggregator sees it, in the same process or across the network. Every call blocks,
 * and any thread may make it.
 *
 * <p>An instance stands for one unbroken contact. When that ends the leaf aborts the transactions
 * that it has not prepared, and the instance fails every call with error 1429 from then on.
 */
public interface Leaf {
  /** A prepared transaction whose outcome only its home partition knows. */
  record InDoubt(PartitionId partition, long transaction, PartitionId home) {}

  /** A commit that a home partition remembers for the transaction's other partitions. */
  record Decision(PartitionId home, long transaction) {}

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

  /** Durably makes empty partitions, before a catalog names them. */
  void createPartitions(List<PartitionId> partitions);

  /** Stores a catalog, opens the partitions that it places here and deletes what it lacks. */
  void apply(Catalog catalog);

  /** Has the leaf observe a timestamp, and gives one above all that the leaf has seen. */
  long exchangeClocks(long timestamp);

  /** Promises that no statement reads below this timestamp any more. */
  void releaseBefore(long timestamp);

  /** Starts a fragment over the leaf's partitions. Closing the result closes the inputs. */
  ResultStream run(Plan fragment, List<BatchStream> inputs, ReadView view, QueryContext context);

  void optimize(TableSchema table, OptimizeMode mode);

  /**
   * Has each partition take this version of the table, and bring one of its indexes up to its
   * target.
   *
   * @param cpuPercent the most of the leaf's cores that it takes
   */
  void buildIndex(TableSchema table, IndexSchema index, int cpuPercent, BooleanSupplier cancelled);

  /** The sum over the leaf's partitions. */
  IndexCoverage coverage(TableSchema table, long indexId);

  /** Fails with error 1062 if one partition has a key twice. */
  void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled);

  List<PartitionStats> stats(TableSchema table);

  List<PartitionSegment> segments(TableSchema table);

  /**
   * Opens the way for one step's rows. This and the next three calls do what those of {@link
   * Partition} do. However they end, the aggregator's clock is then past what they waited for.
   */
  RowWriter openWriter(WriteTarget target);

  boolean[] lock(WriteTarget target, long[] addresses, LockPolicy policy);

  void delete(WriteTarget target, long[] addresses);

  KeyMatches lockKeys(WriteTarget target, IndexSchema index, Batch keys);

  void undoFrom(PartitionId partition, long transaction, int step);

  /** The waits for locks in all of the leaf's partitions. */
  List<LockWait> waits();

  /** Ends a transaction's waits for locks, if it has any here, with an error. */
  void interrupt(long transaction, SqlException reason);

  /** Writes the segments that the transaction's commit would have to. */
  void writeOut(PartitionId partition, long transaction);

  /** Durably promises to commit on demand, at a timestamp above the one that it gives. */
  long prepare(PartitionId partition, long transaction, PartitionId home);

  /**
   * Durably commits in one phase, at a timestamp above {@code floor}, which it gives. After any
   * failure but error 1402 the outcome is unknown.
   *
   * @param asHome whether to remember the decision until {@link #forget}
   */
  long commit(PartitionId partition, long transaction, long floor, boolean asHome);

  /**
   * Commits a prepared transaction; does nothing if that has been done. Until {@link #sync}, a
   * crash may leave it prepared again.
   */
  void commitPrepared(PartitionId partition, long transaction, long timestamp);

  /** Discards an open or prepared transaction; does nothing to any other. */
  void abort(PartitionId partition, long transaction);

  /** The timestamp at which the home committed; if it has not, it never will from now on. */
  OptionalLong outcome(PartitionId home, long transaction);

  /** Makes durable all that the leaf's partitions of a database have committed. */
  void sync(long databaseId);

  void forget(List<Decision> decisions);

  /** Complete for the leaf's partitions of a database, or else a failure. */
  List<InDoubt> inDoubt(long databaseId);

  List<Decision> decisions(long databaseId);
}
