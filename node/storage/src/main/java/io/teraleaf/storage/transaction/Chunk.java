package io.teraleaf.storage.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.BatchIndexes;
import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.Positions;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Up to a segment's worth of one transaction's rows for one table: first in memory, and after a
 * spill in a file. Rows are never taken out of it, only marked. Its table's latch guards it.
 */
final class Chunk {
  /** Rows are charged twice: for a builder's spare room, or later for their sorted copy. */
  static final int CHARGE_FACTOR = 2;

  /** Held while the rows are written, without the latch. */
  final ReentrantLock spilling = new ReentrantLock();

  /** The container of its rows while they are in memory. */
  final long memoryId;

  private final WriteMemory memory;

  /** Each step that has added rows, and the position of its first. */
  private final IntArrayList steps = new IntArrayList(2);

  private final IntArrayList starts = new IntArrayList(2);

  private TableSchema table;
  private @Nullable BatchBuilder builder;
  private BatchIndexes indexes = new BatchIndexes();
  private @Nullable Container container;
  private @Nullable Run run;
  private @Nullable Forwarding places;
  private boolean sealed;
  private boolean handedOver;
  private boolean spansStatements;
  private int lastReader;
  private int lastMatch = -1;
  private int rowCount;
  private long rawBytes;
  private long chargedBytes;

  /** Takes over {@code prepaidBytes} of reserved memory for the rows that it expects. */
  Chunk(TableSchema table, long memoryId, int expectedRows, long prepaidBytes, WriteMemory memory) {
    this.table = table;
    this.memoryId = memoryId;
    this.memory = memory;
    builder = new BatchBuilder(table.types(), expectedRows);
    chargedBytes = prepaidBytes;
  }

  /** The rows of a transaction that recovery has found prepared. */
  static Chunk ofPrepared(TableSchema table, long memoryId, Write write, WriteMemory memory) {
    Chunk chunk = new Chunk(table, memoryId, 0, 0, memory);
    chunk.builder = null;
    chunk.handedOver = true;
    if (write instanceof Write.Segments segments) {
      segments.run().retain();
      chunk.run = segments.run();
      chunk.container = new Container.InFile(segments.run().files().getFirst());
    } else {
      chunk.container =
          new Container.InMemory(memoryId, ((Write.Rows) write).rows(), chunk.indexes);
    }
    return chunk;
  }

  TableSchema table() {
    return table;
  }

  int firstStep() {
    return steps.getInt(0);
  }

  int lastStep() {
    return steps.getInt(steps.size() - 1);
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

  /** Whether it could be spilled. */
  boolean isInMemory() {
    return builder != null && !handedOver;
  }

  /** Whether it takes more rows. */
  boolean isOpen() {
    return isInMemory() && !sealed;
  }

  @Nullable Run run() {
    return run;
  }

  Batch rows() {
    return ((Container.InMemory) container()).rows();
  }

  /** Where its rows are now. */
  Container container() {
    if (container == null) {
      container = new Container.InMemory(memoryId, requireNonNull(builder).build(), indexes);
    }
    return container;
  }

  /** Adds rows, and gives how much of the charge for their {@code bytes} it takes over. */
  long add(WriteStep step, TableSchema current, Batch rows, int from, int count, long bytes) {
    if (steps.isEmpty() || lastStep() != step.step()) {
      steps.add(step.step());
      starts.add(rowCount);
      spansStatements |= firstStep() < step.statement();
    }
    table = current;
    container = null;
    requireNonNull(builder).appendRange(rows, from, count);
    rowCount += count;
    rawBytes += bytes;
    long taken = Math.max(0, CHARGE_FACTOR * rawBytes - chargedBytes);
    chargedBytes += taken;
    return taken;
  }

  /** Gives the present addresses of the rows of a step and all later ones. */
  void forEachFrom(int step, LongConsumer action) {
    int found = Arrays.binarySearch(steps.elements(), 0, steps.size(), step);
    int mark = found >= 0 ? found : -1 - found;
    for (int row = mark == steps.size() ? rowCount : starts.getInt(mark); row < rowCount; row++) {
      action.accept(resolve(Addresses.of(memoryId, row)));
    }
  }

  /** The present address of one of its rows. */
  long resolve(long address) {
    return run == null || Addresses.container(address) != memoryId
        ? address
        : requireNonNull(places, "the address is of an earlier step").forward(address);
  }

  /** Notes that a statement may be holding addresses of its rows. */
  void noteReader(int statement) {
    lastReader = statement;
  }

  /** Notes that this step and the next may be holding addresses of its rows. */
  void noteMatch(int step) {
    lastMatch = step;
  }

  void seal() {
    sealed = true;
  }

  /** Whether anyone may still name its rows by the places that they had in memory. */
  boolean needsPlaces(int statement, int step) {
    return spansStatements
        || lastReader >= statement
        || lastMatch + 1 >= step
        || (steps.size() > 1 && lastStep() >= step);
  }

  void spilledTo(Run written, @Nullable Forwarding forwarding) {
    run = written;
    container = new Container.InFile(written.files().getFirst());
    builder = null;
    indexes = new BatchIndexes();
    places = forwarding;
    recharge(forwarding == null ? 0 : forwarding.retainedBytes());
  }

  void forgetPlaces() {
    if (places != null) {
      places = null;
      recharge(0);
    }
  }

  /**
   * Gives its rows to a commit or prepare; null if all are dead. It keeps them too, so that others
   * find their keys until the transaction ends.
   */
  @Nullable Write handOver(RowSet dead) {
    long id = container().id();
    Positions unseen = dead.in(id);
    if (unseen != null && unseen.size() == rowCount) {
      return null;
    }
    handedOver = true;
    recharge(0);
    if (run != null) {
      run.retain();
      return new Write.Segments(table.id(), run, dead.only(other -> other == id));
    }
    if (unseen == null) {
      return new Write.Rows(table.id(), rows());
    }
    int[] kept = Bits.clearPositions(Bits.with(null, rowCount, unseen), 0, rowCount);
    return new Write.Rows(table.id(), rows().gather(kept, kept.length));
  }

  /** Lets go of its memory and its file, which is deleted unless it has been handed over. */
  void free() {
    builder = null;
    recharge(0);
    if (run != null && handedOver) {
      run.release();
    } else if (run != null) {
      run.discard();
    }
    run = null;
  }

  private void recharge(long bytes) {
    if (bytes > chargedBytes) {
      memory.charge(bytes - chargedBytes);
    } else if (bytes < chargedBytes) {
      memory.release(chargedBytes - bytes);
    }
    chargedBytes = bytes;
  }
}
