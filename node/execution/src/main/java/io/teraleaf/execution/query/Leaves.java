package io.teraleaf.execution.query;

import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The leaves, as one statement on an aggregator sees them. */
public interface Leaves {
  /** Some partitions of one leaf, which are to run a fragment. */
  interface Target {
    List<Integer> partitions();

    /** That of the whole database. */
    int partitionCount();

    /**
     * Starts a fragment. The caller closes the result.
     *
     * @param inputs rows that the fragment receives, by number. They are pulled as the leaf wants
     *     them, from any one thread at a time, and closed no later than the result
     */
    ResultStream start(Plan fragment, List<BatchStream> inputs, QueryContext context);
  }

  /**
   * The leaves that between them hold each row of a table once; for a reference table, one.
   *
   * @param shardHashes if given, only the partitions that own one of these hashes of the shard key
   */
  List<Target> holding(TableSchema table, long @Nullable [] shardHashes);

  /**
   * Some partitions that are to give rows to an exchange, and the rows that they receive for it.
   */
  record Sender(Target target, List<BatchStream> inputs) {}

  /** Has leaves run the input of an exchange, and deal its rows straight to other leaves. */
  Delivery deliver(
      Plan.Exchange exchange, List<Sender> senders, Routing routing, QueryContext context);

  /** All partitions of a table's database, if one leaf has them. */
  Optional<Target> holdingDatabaseOf(TableSchema table);

  /**
   * Locks rows for the statement's transaction, and tells for each whether it did.
   *
   * @param rowIds see {@link RowIds}; none is NULL
   */
  boolean[] lock(TableSchema table, ColumnVector rowIds, LockPolicy policy, QueryContext context);
}
