package io.teraleaf.storage.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.Run;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Up to a segment's worth of one transaction's rows for one table: first in memory, and after a
 * spill in a file. Its transaction's lock guards it.
 */
final class Chunk {
  /** Rows are charged twice: for a builder's spare room, or later for their sorted copy. */
  static final int CHARGE_FACTOR = 2;

  /** Held while the rows are written, without the transaction's lock. */
  final ReentrantLock spilling = new ReentrantLock();

  private final TableSchema table;
  private final WriteMemory memory;
  private int statement;
  private @Nullable BatchBuilder builder;
  private @Nullable Run run;
  private boolean sealed;
  private int rowCount;
  private long rawBytes;
  private long chargedBytes;

  /** Takes over {@code prepaidBytes} of reserved memory for the rows that it expects. */
  Chunk(TableSchema table, int statement, int expectedRows, long prepaidBytes, WriteMemory memory) {
    this.table = table;
    this.statement = statement;
    this.memory = memory;
    builder = new BatchBuilder(table.types(), expectedRows);
    chargedBytes = prepaidBytes;
  }

  TableSchema table() {
    return table;
  }

  /** The latest statement that it has rows of. */
  int statement() {
    return statement;
  }

  int rowCount() {
    return rowCount;
  }

  long rawBytes() {
    return rawBytes;
  }

  long chargedBytes() {
    return chargedBytes;
  }

  boolean isInMemory() {
    return builder != null;
  }

  /** Whether it takes more rows. */
  boolean isOpen() {
    return builder != null && !sealed;
  }

  Batch rows() {
    return requireNonNull(builder).build();
  }

  Write toWrite() {
    return run != null ? new Write.Segments(table.id(), run) : new Write.Rows(table.id(), rows());
  }

  /** Adds rows, and gives how much of the charge for their {@code bytes} it takes over. */
  long add(Batch rows, int from, int count, long bytes) {
    requireNonNull(builder).appendRange(rows, from, count);
    rowCount += count;
    rawBytes += bytes;
    long taken = Math.max(0, CHARGE_FACTOR * rawBytes - chargedBytes);
    chargedBytes += taken;
    return taken;
  }

  /** Takes the rows of the next chunk, which is then gone. */
  void absorb(Chunk next) {
    next.chargedBytes -= add(next.rows(), 0, next.rowCount, next.rawBytes);
    statement = next.statement;
    next.freeMemory();
  }

  void seal() {
    sealed = true;
  }

  void spilledTo(Run written) {
    run = written;
    freeMemory();
  }

  void discard() {
    freeMemory();
    if (run != null) {
      run.discard();
      run = null;
    }
  }

  void freeMemory() {
    builder = null;
    if (chargedBytes > 0) {
      memory.release(chargedBytes);
      chargedBytes = 0;
    }
  }
}
