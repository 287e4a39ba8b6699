package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.storage.table.ReadView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a transaction. All of its queries see one snapshot, with the transaction's
 * earlier statements but without its own rows. Closing it before {@link #complete} undoes it.
 */
public final class StatementScope implements AutoCloseable {
  private final Coordinator coordinator;
  private final Transaction transaction;
  private final long transactionId;
  private final int number;

  /** Shared by inserts, so that none is still running when the statement ends. */
  private final ReadWriteLock ending = new ReentrantReadWriteLock();

  private @Nullable TableInsert insert;
  private volatile boolean ended;

  StatementScope(Coordinator coordinator, Transaction transaction, long transactionId, int number) {
    this.coordinator = coordinator;
    this.transaction = transaction;
    this.transactionId = transactionId;
    this.number = number;
  }

  /** The caller closes the stream before the statement ends. */
  public ResultStream query(Query query, QueryContext context) {
    return coordinator.executor.run(
        query,
        context,
        new Leaves() {
          @Override
          public List<Target> holding(TableSchema table, long @Nullable [] shardHashes) {
            return targets(table);
          }

          @Override
          public boolean[] lock(
              TableSchema table, ColumnVector rowIds, LockPolicy policy, QueryContext context) {
            throw new UnsupportedOperationException();
          }
        });
  }

  private List<Leaves.Target> targets(TableSchema table) {
    requireRunning();
    Directory directory = coordinator.directory;
    Collection<Member> members = directory.leavesOf(directory.catalog().databaseOf(table)).values();
    ReadView view = new ReadView(transaction.readTimestamp(), transactionId, number);
    List<Leaves.Target> streams = new ArrayList<>(members.size());
    for (Member member : members) {
      if (view.timestamp() < member.joinedAt()) {
        throw new SqlException(
            ErrorCode.NODE_UNAVAILABLE,
            "Leaf %s joined after the snapshot was taken, please retry transaction"
                .formatted(member.entry().address()));
      }
      streams.add(
          new Leaves.Target() {
            @Override
            public boolean owns(long shardHash) {
              throw new UnsupportedOperationException();
            }

            @Override
            public ResultStream start(
                Plan fragment, List<BatchStream> inputs, QueryContext context) {
              return member.leaf().run(fragment, view, context);
            }
          });
    }
    return streams;
  }

  /**
   * Adds rows, which have all of the table's columns in its order and types. Several threads may
   * call this at once, for the same table. It waits while a leaf is behind.
   */
  public void insert(TableSchema table, Batch rows) {
    if (transaction.isReadOnly()) {
      throw new SqlException(
          ErrorCode.READ_ONLY_TRANSACTION, "Cannot execute statement in a READ ONLY transaction.");
    }
    Lock shared = ending.readLock();
    shared.lock();
    try {
      requireRunning();
      if (rows.size() > 0) {
        insertInto(table).append(rows);
      }
    } finally {
      shared.unlock();
    }
  }

  private synchronized TableInsert insertInto(TableSchema table) {
    if (insert == null) {
      Database database = coordinator.directory.catalog().databaseOf(table);
      Map<UUID, Member> members = coordinator.directory.leavesOf(database);
      RowRouter router = transaction.routerFor(table, database);
      insert =
          new TableInsert(
              table, database, members, router, transaction.partitions(), transactionId, number);
    } else if (insert.table().id() != table.id()) {
      throw new IllegalArgumentException("a statement inserts into one table");
    }
    return insert;
  }

  /** Ends the statement and keeps its rows in the transaction; a failure undoes it instead. */
  public void complete() {
    requireRunning();
    end(true);
  }

  @Override
  public void close() {
    end(false);
  }

  private void end(boolean keep) {
    Lock exclusive = ending.writeLock();
    exclusive.lock();
    try {
      if (!ended) {
        ended = true;
        try {
          endInsert(keep);
        } finally {
          transaction.endStatement();
        }
      }
    } finally {
      exclusive.unlock();
    }
  }

  private synchronized void endInsert(boolean keep) {
    if (insert == null) {
      return;
    }
    List<RuntimeException> failures = insert.finish();
    if (keep && failures.isEmpty()) {
      transaction.keep(insert.table(), insert.router(), insert.participants());
      return;
    }
    transaction.undo(number, insert.participants());
    if (keep) {
      throw failures.getFirst();
    }
  }

  private void requireRunning() {
    if (ended) {
      throw SqlException.interrupted();
    }
  }
}
