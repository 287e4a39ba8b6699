package io.teraleaf.storage.transaction;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.state.Write;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's phase and steps in one partition, and the tables that it writes to. Its lock is
 * taken after a table's latch, never before.
 */
final class PartitionTransaction {
  /** The most bytes of rows in one log record. */
  private static final long MAX_LOGGED_BYTES = 8L << 20;

  private static final int NO_FAILURE = Integer.MAX_VALUE;

  private enum Phase {
    ACTIVE,
    FINISHING,
    PREPARED,
    ENDED
  }

  final long id;

  private final Staging staging;
  private final Map<Long, TableWrites> tables = new LinkedHashMap<>(4);
  private Phase phase = Phase.ACTIVE;
  private int statement;
  private int step;
  private boolean stepUndone;
  private int failedStep = NO_FAILURE;

  PartitionTransaction(long id, Staging staging) {
    this.id = id;
    this.staging = staging;
  }

  static SqlException rolledBack(String reason) {
    return new SqlException(
        ErrorCode.TRANSACTION_ROLLED_BACK, "The transaction has been rolled back: " + reason);
  }

  synchronized int statement() {
    return statement;
  }

  synchronized int step() {
    return step;
  }

  /** Checks that a step may write, and makes it the latest. */
  synchronized void enter(WriteStep next) {
    if (phase == Phase.ACTIVE && next.step() > step) {
      if (failedStep != NO_FAILURE) {
        throw notUndone();
      }
      statement = next.statement();
      step = next.step();
      stepUndone = false;
    }
    requireRunning(next);
  }

  synchronized void requireRunning(WriteStep running) {
    requireActive();
    if (running.step() != step || stepUndone) {
      throw statementOver();
    }
  }

  /** Notes that only some of a step's changes may have been made. */
  synchronized void fail(WriteStep failed) {
    if (failed.step() == step && !stepUndone) {
      failedStep = step;
    }
  }

  synchronized TableWrites writesTo(TableLocks table) {
    requireActive();
    return tables.computeIfAbsent(table.tableId, _ -> new TableWrites(this, table, staging));
  }

  /** What it has done to a table, if anything, for one of its own statements to read. */
  synchronized @Nullable TableWrites readableWrites(long tableId, int reader) {
    if (phase != Phase.ACTIVE || reader < statement) {
      throw statementOver();
    }
    return tables.get(tableId);
  }

  synchronized List<TableWrites> tables() {
    return new ArrayList<>(tables.values());
  }

  void undoFrom(int first) {
    synchronized (this) {
      if (phase != Phase.ACTIVE) {
        return;
      }
      if (first <= failedStep) {
        failedStep = NO_FAILURE;
      }
      step = Math.max(step, first);
      stepUndone = true;
    }
    tables().forEach(writes -> writes.locks.undo(writes, first));
  }

  /** Ends writing; the caller must then {@link #end()} the transaction or mark it prepared. */
  synchronized void startFinishing() {
    requireActive();
    phase = Phase.FINISHING;
  }

  /** Writes what is too large for the log as segments. */
  void spillForCommit() {
    synchronized (this) {
      if (failedStep != NO_FAILURE) {
        throw notUndone();
      }
    }
    long room = MAX_LOGGED_BYTES;
    for (TableWrites writes : tables()) {
      List<Chunk> toSpill = new ArrayList<>();
      long before = room;
      room =
          writes.locks.get(() -> {
            if (writes.rows.isBroken()) {
              throw rolledBack("the node ran out of memory among its rows");
            }
            return writes.rows.addTooLargeToLog(before, toSpill);
          });
      toSpill.forEach(writes::spill);
    }
  }

  /** Hands over its changes and files. Call it with the commit gate held, so that no row moves. */
  List<Write> takeWrites() {
    List<Write> taken = new ArrayList<>();
    tables().forEach(writes -> writes.locks.run(() -> writes.handOver(taken)));
    return taken;
  }

  /** It keeps its locks and keys. */
  synchronized void markPrepared() {
    if (phase != Phase.ENDED) {
      phase = Phase.PREPARED;
      notifyAll();
    }
  }

  /** Ends the transaction unless it has begun to commit or prepare; whether it has ended. */
  boolean abortIfActive() {
    synchronized (this) {
      if (phase != Phase.ACTIVE) {
        return phase == Phase.ENDED;
      }
      phase = Phase.ENDED;
    }
    end();
    return true;
  }

  /** Frees its locks, and discards whatever was not handed over. */
  void end() {
    List<TableWrites> held;
    synchronized (this) {
      phase = Phase.ENDED;
      held = tables();
      tables.clear();
      notifyAll();
    }
    held.forEach(writes -> writes.locks.remove(writes));
  }

  /** Waits until a commit or prepare that is under way has succeeded or failed. */
  synchronized void awaitFinished() {
    try {
      while (phase == Phase.FINISHING) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  private void requireActive() {
    if (phase != Phase.ACTIVE) {
      throw rolledBack("it is no longer active");
    }
  }

  private static SqlException notUndone() {
    return rolledBack("a write failed and its statement was not undone");
  }

  private static SqlException statementOver() {
    return new SqlException(ErrorCode.INTERRUPTED, "The statement has already ended");
  }
}
