package io.teraleaf.storage.transaction;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SnapshotBuilder;
import io.teraleaf.storage.table.TableLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one transaction has appended to one partition.
 *
 * <p>Appenders copy rows into a {@link Chunk} under the lock. The one who fills it writes it out
 * without the lock while the others start the next. A chunk holds one statement's rows, so that the
 * statement can be undone; once that is too late, small chunks are joined.
 */
final class Transaction {
  /** At commit, a chunk with this many rows or bytes becomes a segment. */
  private static final int MIN_SEGMENT_ROWS = 16_384;

  private static final long MIN_SEGMENT_BYTES = 2L << 20;

  /** The most bytes of rows in one log record. */
  private static final long MAX_LOGGED_BYTES = 8L << 20;

  private enum Phase {
    ACTIVE,
    FINISHING,
    ENDED
  }

  private final Staging staging;
  private final Map<Long, List<Chunk>> chunksByTable = new LinkedHashMap<>();
  private Phase phase = Phase.ACTIVE;
  private int statement = Integer.MIN_VALUE;
  private boolean statementUndone;
  private boolean statementFailed;

  Transaction(Staging staging) {
    this.staging = staging;
  }

  static SqlException rolledBack(String reason) {
    return new SqlException(
        ErrorCode.TRANSACTION_ROLLED_BACK, "The transaction has been rolled back: " + reason);
  }

  /** Checks that a statement may append, and makes it the latest. */
  synchronized void enterStatement(int number) {
    if (phase != Phase.ACTIVE) {
      throw rolledBack("it is no longer active");
    }
    if (number < statement || (number == statement && statementUndone)) {
      throw statementOver();
    }
    if (statementFailed) {
      throw rolledBack("a write failed and its statement was not undone");
    }
    if (number > statement) {
      statement = number;
      statementUndone = false;
    }
  }

  /** Notes that only some of a statement's rows may be here. */
  synchronized void failStatement(int number) {
    statementFailed |= number == statement && !statementUndone;
  }

  void append(int number, TableSchema table, Batch rows) {
    long bytes = rows.sizeBytes();
    long maxBytes = staging.limits().segmentBytes() / 4;
    if (bytes > maxBytes && rows.size() > 1) {
      rows.split(maxBytes).forEach(piece -> append(number, table, piece));
      return;
    }
    staging.memory().reserve(Chunk.CHARGE_FACTOR * bytes, staging.checkAlive());
    add(number, table, rows, bytes).forEach(this::spill);
  }

  synchronized void undoStatement(int number) {
    if (phase != Phase.ACTIVE) {
      return;
    }
    if (number < statement) {
      throw statementOver();
    }
    statementFailed &= number > statement;
    statement = number;
    statementUndone = true;
    for (List<Chunk> chunks : chunksByTable.values()) {
      while (!chunks.isEmpty() && chunks.getLast().statement() == number) {
        chunks.removeLast().discard();
      }
    }
  }

  /** Adds what the statements before the given one appended. */
  synchronized void addVisible(long tableId, int reader, SnapshotBuilder snapshot) {
    if (phase != Phase.ACTIVE || reader < statement) {
      throw statementOver();
    }
    List<Chunk> chunks = chunksByTable.getOrDefault(tableId, List.of());
    List<Run> runs = new ArrayList<>();
    for (Chunk chunk : chunks) {
      if (chunk.statement() < reader) {
        switch (chunk.toWrite()) {
          case Write.Rows rows -> snapshot.addRows(rows.rows());
          case Write.Segments segments -> runs.add(segments.run());
        }
      }
    }
    if (!runs.isEmpty()) {
      snapshot.addRuns(chunks.getFirst().table().types(), runs);
    }
  }

  synchronized void offer(Consumer<Reclaimable> offers) {
    for (Chunk chunk : chunks()) {
      if (chunk.isInMemory()) {
        offers.accept(new Reclaimable(chunk.chargedBytes(), () -> spill(chunk)));
      }
    }
  }

  /** Ends appending; the caller must then {@link #end()} the transaction. */
  synchronized void startFinishing() {
    if (phase != Phase.ACTIVE) {
      throw rolledBack("it is no longer active");
    }
    phase = Phase.FINISHING;
  }

  /** Writes what is too large for the log as segments, and hands over all rows and files. */
  List<Write> takeWrites() {
    chunksToSpill().forEach(this::spill);
    synchronized (this) {
      List<Write> writes = new ArrayList<>();
      for (Chunk chunk : chunks()) {
        writes.add(chunk.toWrite());
        chunk.freeMemory();
      }
      chunksByTable.clear();
      return writes;
    }
  }

  /** Ends the transaction unless it has begun to commit or prepare; whether it has ended. */
  synchronized boolean abortIfActive() {
    if (phase == Phase.ACTIVE) {
      end();
    }
    return phase == Phase.ENDED;
  }

  /** Discards whatever was not handed over. */
  synchronized void end() {
    phase = Phase.ENDED;
    chunks().forEach(Chunk::discard);
    chunksByTable.clear();
    notifyAll();
  }

  synchronized void awaitEnd() {
    try {
      while (phase != Phase.ENDED) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  /** Copies rows whose memory is reserved, and gives the chunks that the caller must spill. */
  private synchronized List<Chunk> add(int number, TableSchema table, Batch rows, long bytes) {
    long reserved = Chunk.CHARGE_FACTOR * bytes;
    try {
      enterStatement(number);
      TableLimits limits = staging.limits();
      List<Chunk> chunks = chunksByTable.computeIfAbsent(table.id(), _ -> new ArrayList<>());
      List<Chunk> full = new ArrayList<>();
      for (int from = 0; from < rows.size(); ) {
        Chunk chunk = chunks.isEmpty() ? null : chunks.getLast();
        if (chunk == null || !chunk.isOpen() || chunk.statement() != number) {
          joinLastTwo(chunks, full);
          chunk = newChunk(table, chunk, rows.size() - from);
          chunks.add(chunk);
        }
        int count = Math.min(rows.size() - from, limits.segmentRows() - chunk.rowCount());
        reserved -= chunk.add(rows, from, count, bytes * count / rows.size());
        from += count;
        if (limits.fill(chunk.rowCount(), chunk.rawBytes()) >= 1) {
          chunk.seal();
          full.add(chunk);
        }
      }
      return full;
    } finally {
      staging.memory().release(reserved);
    }
  }

  /** A statement that has filled one chunk will probably fill the next, so it need not grow. */
  private Chunk newChunk(TableSchema table, @Nullable Chunk previous, int rowsAtHand) {
    WriteMemory memory = staging.memory();
    TableLimits limits = staging.limits();
    if (previous != null
        && previous.statement() == statement
        && previous.rowCount() == limits.segmentRows()
        && memory.tryReserve(previous.rawBytes())) {
      return new Chunk(table, statement, limits.segmentRows(), previous.rawBytes(), memory);
    }
    return new Chunk(table, statement, Math.min(rowsAtHand, limits.segmentRows()), 0, memory);
  }

  /** Two open chunks in a row are of statements that can no longer be undone. */
  private void joinLastTwo(List<Chunk> chunks, List<Chunk> toSpill) {
    if (chunks.size() < 2) {
      return;
    }
    Chunk older = chunks.get(chunks.size() - 2);
    Chunk newer = chunks.getLast();
    if (!older.isOpen() || !newer.isOpen()) {
      return;
    }
    long rows = (long) older.rowCount() + newer.rowCount();
    if (staging.limits().fill(rows, older.rawBytes() + newer.rawBytes()) <= 1) {
      try {
        older.absorb(newer);
      } catch (RuntimeException | Error e) {
        // The heap ran out half way, among rows of statements that have succeeded.
        end();
        throw e;
      }
      chunks.removeLast();
    } else {
      older.seal();
      toSpill.add(older);
    }
  }

  private synchronized List<Chunk> chunksToSpill() {
    if (statementFailed) {
      throw rolledBack("a write failed and its statement was not undone");
    }
    List<Chunk> toSpill = new ArrayList<>();
    chunksByTable.values().forEach(chunks -> joinLastTwo(chunks, toSpill));
    int minRows = Math.min(MIN_SEGMENT_ROWS, staging.limits().bufferRows());
    long loggedBytes = 0;
    for (Chunk chunk : chunks()) {
      if (chunk.isOpen()
          && chunk.rowCount() < minRows
          && chunk.rawBytes() < MIN_SEGMENT_BYTES
          && loggedBytes + chunk.rawBytes() <= MAX_LOGGED_BYTES) {
        loggedBytes += chunk.rawBytes();
      } else if (chunk.isInMemory()) {
        toSpill.add(chunk);
      }
    }
    return toSpill;
  }

  /** Writes a chunk as a segment, or waits for whoever does. A failure leaves it in memory. */
  private void spill(Chunk chunk) {
    chunk.spilling.lock();
    try {
      Batch rows;
      synchronized (this) {
        if (!chunk.isInMemory()) {
          return;
        }
        chunk.seal();
        rows = chunk.rows();
      }
      staging.onBulkWrite().run();
      Run run = staging.folder().sortAndWrite(chunk.table(), rows, staging.limits().segmentRows());
      synchronized (this) {
        if (chunk.isInMemory()) {
          chunk.spilledTo(run);
        } else {
          run.discard();
        }
      }
      staging.folder().sweep();
    } finally {
      chunk.spilling.unlock();
    }
  }

  private List<Chunk> chunks() {
    List<Chunk> all = new ArrayList<>();
    chunksByTable.values().forEach(all::addAll);
    return all;
  }

  private static SqlException statementOver() {
    return new SqlException(ErrorCode.INTERRUPTED, "The statement has already ended");
  }
}
