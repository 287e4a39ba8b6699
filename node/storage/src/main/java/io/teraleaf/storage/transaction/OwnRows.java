package io.teraleaf.storage.transaction;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.Positions;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SnapshotBuilder;
import io.teraleaf.storage.table.TableLimits;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that one transaction has added to one table. The table's latch guards it. */
final class OwnRows {
  /** At commit, a chunk with this many rows or bytes becomes a segment. */
  private static final int MIN_SEGMENT_ROWS = 16_384;

  private static final long MIN_SEGMENT_BYTES = 2L << 20;

  /** Takes each pair of a key and a row of a chunk that equals it. */
  interface Matches {
    void accept(int key, Chunk chunk, long address);
  }

  private final Staging staging;
  private final OwnDeletes deletes;
  private final List<Chunk> chunks = new ArrayList<>(1);

  /** By each container that it has had. */
  private final Long2ObjectOpenHashMap<Chunk> byContainer = new Long2ObjectOpenHashMap<>(1);

  private long nextNumber;
  private boolean broken;

  OwnRows(Staging staging, OwnDeletes deletes) {
    this.staging = staging;
    this.deletes = deletes;
  }

  List<Chunk> chunks() {
    return chunks;
  }

  /** Null if the container is not one of this transaction's. */
  @Nullable Chunk chunkOf(long container) {
    return byContainer.get(container);
  }

  long rawBytes() {
    long bytes = 0;
    for (Chunk chunk : chunks) {
      bytes += chunk.rawBytes();
    }
    return bytes;
  }

  boolean isSingleRow() {
    return chunks.size() == 1 && chunks.getFirst().rowCount() == 1;
  }

  /**
   * Copies rows whose memory is reserved.
   *
   * @param full is given the chunks that the caller must spill
   * @return how much of the reservation it has taken over
   */
  long add(WriteStep step, TableSchema table, Batch rows, long bytes, List<Chunk> full) {
    TableLimits limits = staging.limits();
    boolean wasBroken = broken;
    broken = true;
    long taken = 0;
    for (int from = 0; from < rows.size(); ) {
      Chunk chunk = chunks.isEmpty() ? null : chunks.getLast();
      if (chunk == null || !chunk.isOpen()) {
        chunk = register(newChunk(step, table, chunk, rows.size() - from));
      }
      int count = Math.min(rows.size() - from, limits.segmentRows() - chunk.rowCount());
      taken += chunk.add(step, table, rows, from, count, bytes * count / rows.size());
      from += count;
      if (limits.fill(chunk.rowCount(), chunk.rawBytes()) >= 1) {
        chunk.seal();
        full.add(chunk);
      }
    }
    broken = wasBroken;
    return taken;
  }

  /** Whether the heap has run out half way through a row, next to rows that had been accepted. */
  boolean isBroken() {
    return broken;
  }

  void addPrepared(TableSchema table, Write write) {
    register(
        Chunk.ofPrepared(table, Addresses.ofUncommitted(nextNumber++), write, staging.memory()));
  }

  /** A statement that has filled one chunk will probably fill the next, so it need not grow. */
  private Chunk newChunk(
      WriteStep step, TableSchema table, @Nullable Chunk previous, int rowsAtHand) {
    WriteMemory memory = staging.memory();
    int segmentRows = staging.limits().segmentRows();
    long id = Addresses.ofUncommitted(nextNumber++);
    if (previous != null
        && previous.firstStep() >= step.statement()
        && previous.rowCount() == segmentRows
        && memory.tryReserve(previous.rawBytes())) {
      return new Chunk(table, id, segmentRows, previous.rawBytes(), memory);
    }
    return new Chunk(table, id, Math.min(rowsAtHand, segmentRows), 0, memory);
  }

  private Chunk register(Chunk chunk) {
    chunks.add(chunk);
    byContainer.put(chunk.memoryId, chunk);
    return chunk;
  }

  /**
   * Moves a chunk to the segment that has been written of it.
   *
   * @param order see {@link Forwarding#ofSorted}
   */
  void spilled(Chunk chunk, Run run, int @Nullable [] order, int statement, int step) {
    Forwarding forwarding = null;
    if (chunk.needsPlaces(statement, step) || deletes.all().in(chunk.memoryId) != null) {
      int[] positions = IntStream.range(0, chunk.rowCount()).toArray();
      forwarding = Forwarding.ofSorted(chunk.memoryId, positions, order, run);
      deletes.forward(forwarding);
    }
    chunk.spilledTo(run, forwarding);
    byContainer.put(chunk.container().id(), chunk);
    for (Chunk other : chunks) {
      if (!other.needsPlaces(statement, step)) {
        other.forgetPlaces();
      }
    }
  }

  /** Call after the deletes of these steps have been undone. */
  void undoFrom(int step) {
    while (!chunks.isEmpty() && chunks.getLast().firstStep() >= step) {
      Chunk chunk = chunks.removeLast();
      for (long container : new long[] {chunk.memoryId, chunk.container().id()}) {
        byContainer.remove(container);
        deletes.forget(container);
      }
      chunk.free();
    }
    if (chunks.isEmpty()) {
      broken = false;
    } else {
      chunks.getLast().forEachFrom(step, deletes::addUndone);
    }
  }

  /** Reports the rows that equal a key, deleted ones too. */
  void match(TableSchema table, IndexSchema index, Keys keys, Matches matches) {
    for (Chunk chunk : chunks) {
      Container rows = chunk.container();
      rows.match(
          table,
          index,
          keys,
          (key, position) -> matches.accept(key, chunk, Addresses.of(rows.id(), position)));
    }
  }

  /** Adds what the steps before a statement have added, but for the rows in {@code deleted}. */
  void collect(
      TableSchema table,
      @Nullable Seek seek,
      int statement,
      RowSet deleted,
      SnapshotBuilder snapshot) {
    for (Chunk chunk : chunks) {
      if (chunk.firstStep() >= statement) {
        return;
      }
      Container rows = chunk.container();
      Positions gone = deleted.in(rows.id());
      long[] later = chunk.lastStep() < statement ? null : new long[Bits.wordsFor(rows.size())];
      if (later != null) {
        chunk.forEachFrom(statement, address -> Bits.set(later, Addresses.position(address)));
      }
      Run run = chunk.run();
      if (run != null) {
        snapshot.hold(run);
      }
      chunk.noteReader(statement);
      rows.collect(table, seek, new Unseen(rows.size(), gone, later), snapshot);
    }
  }

  /**
   * Adds the chunks that must become segments before a commit.
   *
   * @param room how many bytes of rows the log record can still take
   * @return the room that is left
   */
  long addTooLargeToLog(long room, List<Chunk> toSpill) {
    int minRows = Math.min(MIN_SEGMENT_ROWS, staging.limits().bufferRows());
    long left = room;
    for (Chunk chunk : chunks) {
      if (chunk.isOpen()
          && chunk.rowCount() < minRows
          && chunk.rawBytes() < MIN_SEGMENT_BYTES
          && chunk.rawBytes() <= left) {
        left -= chunk.rawBytes();
      } else if (chunk.isInMemory()) {
        toSpill.add(chunk);
      }
    }
    return left;
  }

  void free() {
    chunks.forEach(Chunk::free);
    chunks.clear();
    byContainer.clear();
  }

  private record Unseen(int size, @Nullable Positions gone, long @Nullable [] later)
      implements Container.Visibility {
    @Override
    public boolean shows(int position) {
      return (gone == null || !gone.contains(position))
          && (later == null || !Bits.isSet(later, position));
    }

    @Override
    public long @Nullable [] hiddenBits() {
      return gone == null ? later : Bits.with(later, size, gone);
    }
  }
}
