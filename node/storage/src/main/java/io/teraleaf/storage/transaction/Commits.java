package io.teraleaf.storage.transaction;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.columnstore.Cut;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.TableStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.ObjLongConsumer;

/**
 * A partition's part in the commit protocol, and the moving of rows by flushes and merges. The two
 * exclude each other through a gate, so that a logged delete names its row's address of that time.
 */
public final class Commits {
  private final HybridClock clock;
  private final PartitionState state;
  private final Journal journal;
  private final Transactions transactions;
  private final ReadWriteLock gate = new ReentrantReadWriteLock();

  public Commits(
      HybridClock clock, PartitionState state, Journal journal, Transactions transactions) {
    this.clock = clock;
    this.state = state;
    this.journal = journal;
    this.transactions = transactions;
  }

  public void writeOut(long id) {
    transactions.require(id).spillForCommit();
  }

  public long commit(long id, long aboveTimestamp, boolean decides) {
    PartitionTransaction transaction = startFinishing(id);
    try {
      return finish(
          transaction,
          aboveTimestamp,
          (writes, timestamp) -> {
            if (writes.isEmpty() && !decides) {
              state.withdraw(id);
            } else {
              journal.record(new Change.Commit(id, timestamp, decides, writes));
            }
          });
    } finally {
      transactions.end(transaction);
    }
  }

  public long prepare(long id, int home) {
    PartitionTransaction transaction = startFinishing(id);
    try {
      long prepared =
          finish(
              transaction,
              0,
              (writes, timestamp) ->
                  journal.record(new Change.Prepare(id, timestamp, home, writes)));
      transaction.markPrepared();
      return prepared;
    } catch (RuntimeException | Error e) {
      transactions.end(transaction);
      throw e;
    }
  }

  public void commitPrepared(long id, long timestamp) {
    endPrepared(id, new Change.CommitPrepared(id, timestamp));
  }

  public void abort(long id) {
    abortOrAwait(id);
    endPrepared(id, new Change.AbortPrepared(id));
  }

  public Outcome outcome(long id, long floor) {
    if (transactions.find(id) != null) {
      return new Outcome.Pending();
    }
    Outcome outcome = state.outcomeOf(id, floor);
    if (outcome instanceof Outcome.RolledBack) {
      journal.settle();
    }
    return outcome;
  }

  public void forget(long id) {
    if (state.hasDecision(id)) {
      journal.recordLazily(new Change.ForgetDecision(id));
    }
  }

  /**
   * Puts a run in the place of what was cut, and takes it over. Locks and deletes follow their
   * rows. The table's writers wait for one sync meanwhile; its readers do not.
   */
  public void replace(Cut cut, Run run, Forwarding forwarding) {
    long tableId = cut.table().id();
    TableLocks locks = transactions.locksOf(tableId);
    gate.writeLock().lock();
    try {
      Change.Replace change = describe(cut, run, forwarding);
      locks.run(() -> {
        journal.record(change);
        if (state.inspect(tableId, TableStore::schema).isEmpty()) {
          transactions.forgetTable(tableId);
          return;
        }
        locks.writers().forEach(writer -> writer.forward(forwarding));
        locks.forwardings.add(forwarding, clock.next());
      });
    } finally {
      gate.writeLock().unlock();
    }
  }

  private Change.Replace describe(Cut cut, Run run, Forwarding forwarding) {
    long tableId = cut.table().id();
    try {
      List<Change.PreparedDeletes> toDelete = new ArrayList<>();
      for (Change.Prepare prepare : state.prepared()) {
        for (Write write : prepare.writes()) {
          if (write instanceof Write.Deletes deletes && write.tableId() == tableId) {
            RowSet moved = forwarding.forward(deletes.rows());
            if (!moved.isEmpty()) {
              toDelete.add(new Change.PreparedDeletes(prepare.transactionId(), moved));
            }
          }
        }
      }
      return new Change.Replace(
          tableId,
          cut.containerIds(),
          run,
          cut.timestamp(),
          cut.deletedSince(forwarding),
          toDelete);
    } catch (RuntimeException | Error e) {
      run.discard();
      throw e;
    }
  }

  private PartitionTransaction startFinishing(long id) {
    PartitionTransaction transaction = transactions.require(id);
    transaction.startFinishing();
    return transaction;
  }

  private long finish(
      PartitionTransaction transaction, long aboveTimestamp, ObjLongConsumer<List<Write>> record) {
    transaction.spillForCommit();
    gate.readLock().lock();
    try {
      List<Write> writes = transaction.takeWrites();
      long timestamp = announce(transaction.id, writes, aboveTimestamp);
      record.accept(writes, timestamp);
      return timestamp;
    } catch (RuntimeException | Error e) {
      state.withdraw(transaction.id);
      throw e;
    } finally {
      gate.readLock().unlock();
    }
  }

  private long announce(long id, List<Write> writes, long aboveTimestamp) {
    try {
      return state.announce(id, writes, aboveTimestamp);
    } catch (SqlException e) {
      Write.runsOf(writes).forEach(Run::discard);
      throw e;
    }
  }

  private void endPrepared(long id, Change outcome) {
    Change.Prepare prepare = state.preparedAs(id);
    if (prepare == null) {
      return;
    }
    gate.readLock().lock();
    try {
      // After a crash the home tells the outcome again. But files that it would need may go.
      if (prepare.newRuns().isEmpty()) {
        journal.recordUnsynced(outcome);
      } else {
        recordOutcomeOfFiles(outcome);
      }
    } finally {
      gate.readLock().unlock();
    }
    PartitionTransaction transaction = transactions.find(id);
    if (transaction != null) {
      transactions.end(transaction);
    }
  }

  /** An abort does without the sync on a full disk, since it frees readers and makes room. */
  private void recordOutcomeOfFiles(Change outcome) {
    try {
      journal.record(outcome);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.DISK_FULL || !(outcome instanceof Change.AbortPrepared)) {
        throw e;
      }
      journal.recordUnsynced(outcome);
    }
  }

  private void abortOrAwait(long id) {
    PartitionTransaction transaction = transactions.find(id);
    if (transaction == null) {
      return;
    }
    if (transaction.abortIfActive()) {
      transactions.end(transaction);
    } else {
      transaction.awaitFinished();
    }
  }
}
