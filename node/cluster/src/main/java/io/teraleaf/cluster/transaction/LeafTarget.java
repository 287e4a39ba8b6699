package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.exchange.FetchedRows;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.leaf.ReadTarget;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.table.ReadView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Some partitions that one leaf leads, which are to run a fragment at a statement's view.
 *
 * @param database with the placement that named the leaf
 * @param whole whether the fragment counts on finding all of the database there
 */
record LeafTarget(
    Transaction transaction,
    ReadView view,
    Database database,
    UUID leaf,
    List<Primary> primaries,
    boolean whole)
    implements Leaves.Target {
  /** See {@link Leaves#holding}. */
  static List<LeafTarget> holding(
      Transaction transaction, ReadView view, TableSchema table, long @Nullable [] shardHashes) {
    Database database = transaction.routes().catalog().databaseOf(table);
    Collection<Integer> partitions;
    if (table.options().reference()) {
      partitions = List.of(0);
    } else if (shardHashes == null) {
      partitions = Routes.allOf(database);
    } else if (shardHashes.length == 1) {
      partitions = List.of(database.partitionOf(shardHashes[0]));
    } else {
      partitions =
          Arrays.stream(shardHashes)
              .mapToInt(database::partitionOf)
              .distinct()
              .sorted()
              .boxed()
              .toList();
    }
    return of(transaction, view, database, partitions, false);
  }

  static List<LeafTarget> of(
      Transaction transaction,
      ReadView view,
      Database database,
      Collection<Integer> partitions,
      boolean whole) {
    if (partitions.size() == 1) {
      int index = partitions.iterator().next();
      UUID leaf = database.partitions().get(index).primary();
      List<Primary> only = List.of(Primary.of(database, index));
      return List.of(new LeafTarget(transaction, view, database, leaf, only, whole));
    }
    List<LeafTarget> targets = new ArrayList<>();
    Primary.byLeaf(database, partitions)
        .forEach((leaf, led) ->
            targets.add(new LeafTarget(transaction, view, database, leaf, led, whole)));
    return targets;
  }

  /** The same partitions, where they are led now. */
  List<LeafTarget> again() {
    Database now = transaction.routes().database(database.id());
    return of(transaction, view, now, partitions(), whole);
  }

  @Override
  public List<Integer> partitions() {
    return primaries.stream().map(Primary::index).toList();
  }

  @Override
  public int partitionCount() {
    return database.partitionCount();
  }

  /**
   * Throws the failure of a fragment here unless it is an outage.
   *
   * @param member null if it was the making of a contact that failed
   */
  Outage requireOutage(SqlException failure, @Nullable Member member, List<BatchStream> inputs) {
    FetchedRows.checkSenders(inputs);
    if (failure.code() == ErrorCode.SNAPSHOT_TOO_OLD) {
      transaction.noteSnapshotTooOld(new Outage(Outage.Kind.PASSING, primaries, failure));
    }
    return transaction.routes().requireOutage(failure, member, primaries);
  }

  @Override
  public ResultStream start(Plan fragment, List<BatchStream> inputs, QueryContext context) {
    return new FragmentRun(this, fragment, inputs, context);
  }

  ReadTarget read() {
    return new ReadTarget(primaries, database.partitionCount(), view);
  }
}
