package io.teraleaf.storage.table;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.memory.WriteMemory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The committed rows of one table at every timestamp that is still kept. Not safe for threads.
 *
 * <p>The changes that the log drives never depend on options, so a replay makes the same pieces.
 */
public final class TableVersions {
  /** Keeps a buffer well below what a vector holds, however far flushes fall behind. */
  private static final long MAX_BUFFER_BYTES = 256L << 20;

  private final TableSchema schema;
  private final List<SqlType> types;
  private final WriteMemory memory;

  /** Live and retired, in the order of insertion. */
  private final List<Piece> pieces = new ArrayList<>();

  private final List<RowBuffer> liveBuffers = new ArrayList<>();
  private @Nullable RowBuffer openBuffer;
  private long nextPieceId;
  private long oldestReadable = Long.MIN_VALUE;

  /** From this timestamp on, readers see exactly the live pieces. */
  private long newestRun = Long.MIN_VALUE;

  private @Nullable SegmentSet liveSegments;

  public TableVersions(TableSchema schema, WriteMemory memory) {
    this.schema = schema;
    this.types = schema.types();
    this.memory = memory;
  }

  public TableSchema schema() {
    return schema;
  }

  public void addRows(Batch rows, long timestamp) {
    if (openBuffer == null || openBuffer.rawBytes() >= MAX_BUFFER_BYTES) {
      openBuffer = addBuffer(nextPieceId++);
    }
    openBuffer.add(rows, timestamp);
  }

  /** Takes over the run's references. */
  public void addRun(Run run, long timestamp) {
    if (schema.sortKey().isEmpty()) {
      sealBuffer();
    }
    insertRun(pieces.size(), new StoredRun(nextPieceId++, run, timestamp));
  }

  /** Sends later rows to a new buffer, so that this one can be flushed. */
  public void sealBuffer() {
    openBuffer = null;
  }

  /** Puts runs in the place of live pieces with the same rows, and gives when those retire. */
  public long replace(List<Long> pieceIds, List<Run> runs) {
    Set<Long> ids = Set.copyOf(pieceIds);
    List<Piece> replaced =
        pieces.stream().filter(piece -> piece.isLive() && ids.contains(piece.id())).toList();
    if (replaced.size() != pieceIds.size()) {
      throw new IllegalArgumentException("table " + schema.id() + " lacks one of " + pieceIds);
    }
    long timestamp = replaced.stream().mapToLong(Piece::newestCommit).max().orElseThrow();
    replaced.forEach(piece -> piece.retire(timestamp));
    liveBuffers.removeIf(buffer -> !buffer.isLive());
    int index = pieces.indexOf(replaced.getFirst());
    for (Run run : runs) {
      insertRun(index++, new StoredRun(nextPieceId++, run, timestamp));
    }
    // No reader can see a run that retires as soon as it is visible.
    removeIf(piece -> piece instanceof StoredRun && piece.retiredAt() == piece.newestCommit());
    return timestamp;
  }

  /** Frees what only earlier timestamps see, and gives the earliest retirement that is left. */
  public long releaseBefore(long timestamp) {
    Predicate<Piece> unneeded = piece -> !piece.isLive() && piece.retiredAt() <= timestamp;
    oldestReadable = oldestReadableWithout(unneeded);
    removeIf(unneeded);
    return pieces.stream().mapToLong(Piece::retiredAt).min().orElse(Long.MAX_VALUE);
  }

  public void addVisible(long timestamp, SnapshotBuilder snapshot) {
    if (timestamp >= newestRun) {
      if (liveSegments == null) {
        liveSegments = new SegmentSet(types, liveRuns().map(StoredRun::run).toList());
      }
      snapshot.add(liveSegments.retain());
      liveBuffers.forEach(buffer -> snapshot.addVisibleRows(buffer, timestamp));
      return;
    }
    if (timestamp < oldestReadable) {
      throw tooOld();
    }
    List<Run> runs = new ArrayList<>();
    for (Piece piece : pieces) {
      if (timestamp >= piece.retiredAt()) {
        continue;
      }
      switch (piece) {
        case StoredRun stored when timestamp >= stored.newestCommit() -> runs.add(stored.run());
        case StoredRun _ -> {}
        case RowBuffer buffer when buffer.hasLost(timestamp) -> throw tooOld();
        case RowBuffer buffer -> snapshot.addVisibleRows(buffer, timestamp);
      }
    }
    snapshot.addRuns(types, runs);
  }

  public boolean hasOpenBuffer() {
    return openBuffer != null;
  }

  public boolean isOpenBufferFull(TableLimits limits) {
    return openBuffer != null
        && (openBuffer.rowCount() >= limits.bufferRows()
            || openBuffer.rawBytes() >= limits.bufferBytes());
  }

  /** The live buffers that take no more rows, oldest first. */
  public List<RowBuffer> sealedBuffers() {
    return List.copyOf(liveBuffers.subList(0, sealedBufferCount()));
  }

  public boolean isFlushDue(TableLimits limits) {
    return sealedBufferCount() > 0 || isOpenBufferFull(limits);
  }

  /** The live runs that may be merged: where order counts, those ahead of all buffered rows. */
  public List<StoredRun> mergeableRuns() {
    boolean keepsOrder = schema.sortKey().isEmpty();
    return runsOf(
            pieces.stream()
                .filter(Piece::isLive)
                .takeWhile(piece -> !keepsOrder || piece instanceof StoredRun))
        .toList();
  }

  /** The memory charged for live buffers. */
  public long bufferMemory() {
    return liveBuffers.stream().mapToLong(RowBuffer::chargedBytes).sum();
  }

  /** The memory charged for buffers that are kept only for older readers. */
  public long retiredMemory() {
    return retiredBuffers().mapToLong(RowBuffer::chargedBytes).sum();
  }

  /**
   * Frees one retired buffer, so that snapshots which would see it fail. The oldest reader's buffer
   * goes last: its timestamp is known to be in use.
   *
   * @return false if none has been retired for the grace period
   */
  public boolean evictRetiredBuffer(long oldestReader, Duration grace) {
    long now = System.nanoTime();
    Optional<RowBuffer> victim =
        retiredBuffers()
            .min(Comparator.comparing(buffer -> buffer.oldestCommit() <= oldestReader))
            .filter(buffer -> now - buffer.retiredNanos() >= grace.toNanos());
    victim.ifPresent(RowBuffer::free);
    return victim.isPresent();
  }

  public TableStats stats() {
    List<Run> runs = liveRuns().map(StoredRun::run).toList();
    List<SegmentFile.Description> segments =
        runs.stream().flatMap(run -> run.files().stream()).map(SegmentFile::description).toList();
    return new TableStats(
        runs.size(),
        segments.size(),
        segments.stream().mapToLong(SegmentFile.Description::rows).sum(),
        segments.stream().mapToLong(SegmentFile.Description::fileBytes).sum(),
        liveBuffers.stream().mapToLong(RowBuffer::rowCount).sum(),
        liveBuffers.stream().mapToLong(RowBuffer::rawBytes).sum(),
        0,
        0);
  }

  /** Lets go of everything, and has every file deleted. */
  public void drop() {
    pieces.forEach(piece -> piece.retire(Long.MIN_VALUE));
    close();
  }

  /** Lets go of everything, keeping the live files. */
  public void close() {
    removeIf(_ -> true);
    liveBuffers.clear();
    forgetLiveSegments();
  }

  /** Writes the live pieces; a restart keeps no others. */
  public void write(ByteWriter out) {
    SchemaCodec.writeTable(out, schema);
    out.writeLong(oldestReadableWithout(piece -> !piece.isLive()));
    out.writeLongCount(nextPieceId);
    out.writeList(
        pieces.stream().filter(Piece::isLive).toList(),
        (_, piece) -> {
          out.writeLongCount(piece.id());
          out.writeBoolean(piece instanceof StoredRun);
          switch (piece) {
            case StoredRun stored -> {
              stored.run().write(out);
              out.writeLong(stored.newestCommit());
            }
            case RowBuffer buffer -> buffer.write(out);
          }
        });
    out.writeBoolean(hasOpenBuffer());
  }

  public static TableVersions read(ByteReader in, SegmentFolder folder, WriteMemory memory) {
    TableVersions table = new TableVersions(SchemaCodec.readTable(in), memory);
    table.oldestReadable = in.readLong();
    table.nextPieceId = in.readLongCount();
    for (int left = in.readCount(); left > 0; left--) {
      long id = in.readLongCount();
      if (in.readBoolean()) {
        table.insertRun(
            table.pieces.size(), new StoredRun(id, Run.read(in, folder), in.readLong()));
      } else {
        table.addBuffer(id).read(in);
      }
    }
    table.openBuffer = in.readBoolean() ? table.liveBuffers.getLast() : null;
    return table;
  }

  private RowBuffer addBuffer(long id) {
    RowBuffer buffer = new RowBuffer(id, types, memory);
    pieces.add(buffer);
    liveBuffers.add(buffer);
    return buffer;
  }

  private void insertRun(int index, StoredRun run) {
    pieces.add(index, run);
    newestRun = Math.max(newestRun, run.newestCommit());
    forgetLiveSegments();
  }

  private void forgetLiveSegments() {
    if (liveSegments != null) {
      liveSegments.release();
      liveSegments = null;
    }
  }

  private void removeIf(Predicate<Piece> unneeded) {
    pieces.stream().filter(unneeded).forEach(Piece::free);
    pieces.removeIf(unneeded);
  }

  private long oldestReadableWithout(Predicate<Piece> gone) {
    return pieces.stream()
        .filter(gone)
        .mapToLong(Piece::retiredAt)
        .reduce(oldestReadable, Math::max);
  }

  private int sealedBufferCount() {
    return liveBuffers.size() - (hasOpenBuffer() ? 1 : 0);
  }

  private Stream<StoredRun> liveRuns() {
    return runsOf(pieces.stream().filter(Piece::isLive));
  }

  private static Stream<StoredRun> runsOf(Stream<Piece> pieces) {
    return pieces.filter(StoredRun.class::isInstance).map(StoredRun.class::cast);
  }

  private Stream<RowBuffer> retiredBuffers() {
    return pieces.stream()
        .filter(piece -> piece instanceof RowBuffer && !piece.isLive())
        .map(RowBuffer.class::cast)
        .filter(buffer -> buffer.chargedBytes() > 0);
  }

  private SqlException tooOld() {
    return new SqlException(
        ErrorCode.SNAPSHOT_TOO_OLD,
        "The version of table '%s.%s' that this transaction reads is no longer kept; try restarting transaction"
            .formatted(schema.database(), schema.name()));
  }
}
