package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.leaf.RowWriter;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.List;

/**
 * Brings one statement's changes and locks to the partitions. Any thread may use it.
 *
 * <p>A transaction's first call to a partition follows a failover or a handover, as it has nothing
 * there to lose. It is made alone, and all later ones go through the same contact to the same
 * epoch.
 */
final class PartitionAccess {
  interface Call<T> {
    T make(Leaf leaf, WriteTarget target);
  }

  private final Routes routes;
  private final Transaction transaction;
  private final Steps steps;
  private final Waiter waiter;
  private final Duration lockWait;
  private final Runnable onWait;

  PartitionAccess(
      Coordinator coordinator,
      Transaction transaction,
      Steps steps,
      Waiter waiter,
      Duration lockWait) {
    this.routes = coordinator.routes();
    this.transaction = transaction;
    this.steps = steps;
    this.waiter = waiter;
    this.lockWait = lockWait;
    onWait = () -> coordinator.deadlocks.onWait(waiter);
  }

  /** {@code snapshot} is as in {@link WriteStep}. */
  <T> T call(TableSchema table, int partition, long snapshot, boolean changes, Call<T> call) {
    waiter.check();
    Catalog catalog = routes.catalog();
    Database database = catalog.databaseOf(table);
    int current = steps.current();
    WriteStep step =
        new WriteStep(waiter.transactionId, steps.statement(), current, snapshot, lockWait, onWait);
    Footprint.Visit visit =
        waiter.footprint.visit(new PartitionId(database.id(), partition), current, changes);
    Participant participant;
    synchronized (visit) {
      participant = visit.begunAt();
      if (participant == null) {
        return begin(visit, catalog, table, partition, step, call);
      }
    }
    try {
      return call.make(
          participant.leaf(), new WriteTarget(participant.primary(), table, step, false));
    } catch (SqlException e) {
      throw explained(participant.primary(), e);
    }
  }

  private <T> T begin(
      Footprint.Visit visit,
      Catalog catalog,
      TableSchema table,
      int partition,
      WriteStep step,
      Call<T> call) {
    try {
      return routes.onPrimary(
          catalog.databaseOf(table),
          partition,
          waiter::mustGiveUp,
          (member, primary) -> {
            waiter.footprint.place(visit, new Participant(primary, member), catalog.version());
            try {
              T result = call.make(member.leaf(), new WriteTarget(primary, table, step, true));
              waiter.footprint.markBegun(visit);
              return result;
            } catch (SqlException e) {
              if (Outage.isLoss(e)) {
                leave(member.leaf(), primary);
              }
              throw e;
            }
          });
    } catch (SqlException e) {
      if (Outage.isLoss(e) || e.code() == ErrorCode.INTERRUPTED) {
        waiter.check();
      }
      throw e;
    }
  }

  /** The next try may reach the same primary, and must not find a part of this one. */
  private void leave(Leaf leaf, Primary primary) {
    if (leaf.isReachable()) {
      leaf.abort(List.of(primary), waiter.transactionId);
    }
  }

  void append(TableSchema table, int partition, long snapshot, Batch rows) {
    call(
        table,
        partition,
        snapshot,
        true,
        (leaf, target) -> {
          leaf.append(target, rows);
          return true;
        });
  }

  /** For a partition to which a {@link #call} has succeeded. */
  RowWriter openWriter(TableSchema table, int partition, long snapshot) {
    return call(
        table,
        partition,
        snapshot,
        true,
        (leaf, target) -> new Writer(target.primary(), leaf.openWriter(target)));
  }

  /** Gives what a failure means to a transaction that has begun on the partition, or throws it. */
  private SqlException explained(Primary primary, SqlException failure) {
    Outage outage = Outage.of(failure, List.of(primary), routes.catalog());
    if (outage == null) {
      return failure;
    }
    // A wait that was ended for the loss of another partition says nothing of this one.
    waiter.check();
    if (outage.kind() == Outage.Kind.PASSING) {
      waiter.footprint.markLost(primary);
      transaction.requireIntact();
      waiter.check();
    }
    transaction.outages().note(outage);
    return outage.error();
  }

  private final class Writer implements RowWriter {
    private final Primary primary;
    private final RowWriter writer;

    Writer(Primary primary, RowWriter writer) {
      this.primary = primary;
      this.writer = writer;
    }

    @Override
    public void append(Batch rows) {
      explaining(() -> writer.append(rows));
    }

    @Override
    public void startFinishing() {
      writer.startFinishing();
    }

    @Override
    public void finish() {
      explaining(writer::finish);
    }

    private void explaining(Runnable work) {
      try {
        work.run();
      } catch (SqlException e) {
        throw explained(primary, e);
      }
    }
  }
}
