package io.teraleaf.storage.columnstore;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Positions;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The committed rows of a columnstore table in one partition.
 *
 * <p>The changes that the log drives never depend on options, so a replay makes the same pieces.
 */
public final class ColumnTable implements TableStore {
  /** Keeps a buffer well below what a vector holds, however far flushes fall behind. */
  private static final long MAX_BUFFER_BYTES = 256L << 20;

  private final RowCondition.Compiler conditions;
  private final WriteMemory memory;
  private final FlushPolicy flushPolicy;
  private final Pieces pieces = new Pieces();
  private final ChoreCounter flushes = new ChoreCounter();
  private final ChoreCounter merges = new ChoreCounter();
  private TableSchema schema;
  private @Nullable RowBuffer openBuffer;

  /** Numbers buffers and runs. */
  private long nextNumber;

  private volatile long oldestReadable = Long.MIN_VALUE;
  private long newestChange = Long.MIN_VALUE;

  /** From this timestamp on, readers see exactly the live pieces. */
  private long newestLayout = Long.MIN_VALUE;

  /** Nothing can be freed until readers have passed this timestamp. */
  private long oldestGarbage = Long.MAX_VALUE;

  private long oldestReader = Long.MIN_VALUE;
  private boolean upkeepDue;

  public ColumnTable(
      TableSchema schema, SegmentFolder folder, WriteMemory memory, TableLimits limits) {
    conditions = folder.conditions();
    this.schema = schema;

    this.memory = memory;
    flushPolicy = new FlushPolicy(limits);
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public void redefine(TableSchema changed) {
    if (changed.columns().size() > schema.columns().size()) {
      for (Piece piece : pieces.all()) {
        if (piece instanceof RowBuffer buffer && !buffer.isFreed()) {
          buffer.extendTo(changed);
        }
      }
    }
    schema = changed;
  }

  /** Buffers make room by being flushed. */
  @Override
  public void requireRoom(long rawBytes) {}

  @Override
  public void addRows(Batch rows, long timestamp) {
    if (openBuffer == null
        || openBuffer.rawBytes() >= MAX_BUFFER_BYTES
        || openBuffer.size() + rows.size() > Addresses.MAX_POSITIONS) {
      openBuffer =
          new RowBuffer(Addresses.ofMemory(nextNumber++), schema.types(), new long[0], memory);
      pieces.add(openBuffer);
    }
    openBuffer.add(schema.stored().padded(rows), timestamp, schema.indexes().size());
    newestChange = Math.max(newestChange, timestamp);
  }

  @Override
  public void addRun(Run run, RowSet dead, long timestamp) {
    if (schema.sortKey().isEmpty()) {
      sealBuffer();
    }
    insertRun(pieces.all().size(), run, nextNumber++, dead, timestamp);
  }

  @Override
  public void delete(RowSet rows, long timestamp) {
    rows.forEachContainer((container, positions) -> {
      Piece piece = pieces.find(container);
      if (piece != null) {
        boolean wasWasteful = piece instanceof StoredSegment segment && segment.isWasteful();
        piece.deletions.add(positions, piece.size(), timestamp);
        upkeepDue |= !wasWasteful && piece instanceof StoredSegment segment && segment.isWasteful();
      }
    });
    newestChange = Math.max(newestChange, timestamp);
    oldestGarbage = Math.min(oldestGarbage, timestamp);
  }

  /** Sends later rows to a new buffer, so that this one can be flushed. */
  public void sealBuffer() {
    openBuffer = null;
  }

  /**
   * Puts a run in the place of live pieces. One segment's replacement stays in that segment's run.
   *
   * @param timestamp see {@link Cut#timestamp()}
   */
  public void replace(List<Long> containerIds, Run run, long timestamp) {
    List<Piece> replaced = containerIds.stream().map(this::livePiece).toList();
    long runId =
        replaced.size() == 1 && replaced.getFirst() instanceof StoredSegment only
            ? only.runId
            : nextNumber++;
    pieces.retire(replaced, timestamp);
    insertRun(pieces.all().indexOf(replaced.getFirst()), run, runId, new RowSet(), timestamp);
    // No reader can see a segment that retires as soon as it is visible.
    pieces.removeIf(
        piece -> piece instanceof StoredSegment && piece.retiredAt() == piece.newestCommit());
    oldestGarbage = Math.min(oldestGarbage, timestamp);
  }

  private void insertRun(int index, Run run, long runId, RowSet dead, long timestamp) {
    int place = index;
    for (SegmentFile file : run.files()) {
      file.noteCommitted(schema);
      Positions unseen = dead.in(Addresses.ofSegment(file));
      long[] deleted = Bits.with(null, unseen == null ? 0 : file.description().rows(), unseen);
      // Without a sort key, segments gain nothing by staying together.
      long label = place > index && schema.sortKey().isEmpty() ? nextNumber++ : runId;
      pieces.insert(place++, new StoredSegment(file, label, timestamp, deleted));
    }
    newestLayout = Math.max(newestLayout, timestamp);
    newestChange = Math.max(newestChange, timestamp);
    upkeepDue = true;
  }

  private Piece livePiece(long id) {
    Piece piece = pieces.find(id);
    if (piece == null || !piece.isLive()) {
      throw new IllegalArgumentException("table " + schema.id() + " lacks container " + id);
    }
    return piece;
  }

  @Override
  public void releaseBefore(long timestamp) {
    oldestReader = timestamp;
    if (timestamp < oldestGarbage) {
      return;
    }
    // Raised first: a version that is being read checks it afterwards.
    long raised = Math.max(oldestReadable, Math.min(timestamp, newestChange));
    oldestReadable = raised;
    pieces.removeIf(piece -> !piece.isLive() && piece.retiredAt() <= timestamp);
    boolean garbageLeft = false;
    for (Piece piece : pieces.all()) {
      garbageLeft |= piece.deletions.forgetUpTo(timestamp) || !piece.isLive();
    }
    oldestGarbage = garbageLeft ? timestamp + 1 : Long.MAX_VALUE;
  }

  @Override
  public ColumnVersion at(long timestamp) {
    requireReadable(timestamp);
    List<PieceView> buffers = new ArrayList<>(2);
    if (timestamp >= newestLayout) {
      for (RowBuffer buffer : pieces.liveBuffers()) {
        buffers.add(buffer.view());
      }
      return new ColumnVersion(this, timestamp, pieces.liveSegments().retain(), buffers);
    }
    List<StoredSegment> segments = new ArrayList<>();
    for (Piece piece : pieces.all()) {
      if (timestamp >= piece.retiredAt()) {
        continue;
      }
      if (piece instanceof StoredSegment segment && timestamp >= segment.newestCommit()) {
        segments.add(segment);
      } else if (piece instanceof RowBuffer buffer && timestamp >= buffer.oldestCommit()) {
        if (buffer.isFreed()) {
          throw tooOld();
        }
        buffers.add(buffer.view());
      }
    }
    return new ColumnVersion(
        this, timestamp, new SegmentSet(segments, /* shared= */ false), buffers);
  }

  RowCondition.Compiler conditions() {
    return conditions;
  }

  /** Safe from any thread. */
  void requireReadable(long timestamp) {
    if (timestamp < oldestReadable) {
      throw tooOld();
    }
  }

  /** Whether a flush, a merge or an index piece may have become due since the last call. */
  public boolean takeUpkeepDue() {
    boolean due = upkeepDue || isFlushDue();
    upkeepDue = false;
    return due;
  }

  public ChoreCounter flushes() {
    return flushes;
  }

  public ChoreCounter merges() {
    return merges;
  }

  public boolean hasOpenBuffer() {
    return openBuffer != null;
  }

  public boolean isOpenBufferFull() {
    return openBuffer != null && flushPolicy.isDue(openBuffer, oldestReader);
  }

  public boolean isFlushDue() {
    return hasSealedBuffer() || isOpenBufferFull();
  }

  /** The oldest live buffer that takes no more rows. */
  public Optional<Cut> cutSealedBuffer() {
    return hasSealedBuffer()
        ? Optional.of(new Cut(schema, List.of(pieces.liveBuffers().getFirst())))
        : Optional.empty();
  }

  /** The segments must be live. */
  public Cut cut(List<SegmentFile> files) {
    return new Cut(schema, files.stream().map(Addresses::ofSegment).map(this::livePiece).toList());
  }

  /** The live runs that may be merged: where order counts, those ahead of all buffered rows. */
  public List<StoredRun> mergeableRuns() {
    return pieces.runs(/* keepOrder= */ schema.sortKey().isEmpty());
  }

  /** The live segments whose deleted rows are worth a rewrite, or that have any at all. */
  public List<SegmentFile> segmentsToPurge(boolean any) {
    return pieces.liveSegments().segments.stream()
        .filter(segment -> any ? segment.deletions.count() > 0 : segment.isWasteful())
        .map(segment -> segment.file)
        .toList();
  }

  /** The memory charged for live buffers. */
  public long bufferMemory() {
    return pieces.liveBuffers().stream().mapToLong(RowBuffer::chargedBytes).sum();
  }

  /** The memory charged for buffers that are kept only for older readers. */
  public long retiredMemory() {
    return pieces.retiredBuffers().mapToLong(RowBuffer::chargedBytes).sum();
  }

  /**
   * Frees one retired buffer, so that snapshots which would see it fail. The oldest reader's buffer
   * goes last: its timestamp is known to be in use.
   *
   * @return false if none has been retired for the grace period
   */
  public boolean evictRetiredBuffer(Duration grace) {
    long now = System.nanoTime();
    Optional<RowBuffer> victim =
        pieces
            .retiredBuffers()
            .min(Comparator.comparing(buffer -> buffer.oldestCommit() <= oldestReader))
            .filter(buffer -> now - buffer.retiredNanos() >= grace.toNanos());
    victim.ifPresent(RowBuffer::free);
    return victim.isPresent();
  }

  @Override
  public TableStats stats() {
    return pieces.stats();
  }

  @Override
  public void drop() {
    pieces.retire(pieces.all(), Long.MIN_VALUE);
    close();
  }

  @Override
  public void close() {
    pieces.clear();
  }

  /** Writes the newest version alone; a restart keeps no other. */
  @Override
  public Image capture() {
    ByteWriter out = new ByteWriter();
    out.writeLong(newestChange);
    out.writeLongCount(nextNumber);
    out.writeList(pieces.live().toList(), PieceCodec::write);
    out.writeBoolean(hasOpenBuffer());
    return target -> target.writeRaw(out.array(), 0, out.size());
  }

  /** Restores what an image has written. */
  public static ColumnTable read(
      TableSchema schema,
      ByteReader in,
      SegmentFolder folder,
      WriteMemory memory,
      TableLimits limits) {
    ColumnTable table = new ColumnTable(schema, folder, memory, limits);
    long timestamp = in.readLong();
    table.oldestReadable = timestamp;
    table.newestChange = timestamp;
    table.newestLayout = timestamp;
    table.nextNumber = in.readLongCount();
    for (int left = in.readCount(); left > 0; left--) {
      table.pieces.add(PieceCodec.read(in, schema, timestamp, folder, memory));
    }
    table.openBuffer = in.readBoolean() ? table.pieces.liveBuffers().getLast() : null;
    return table;
  }

  private boolean hasSealedBuffer() {
    return pieces.liveBuffers().size() > (hasOpenBuffer() ? 1 : 0);
  }

  private SqlException tooOld() {
    return new SqlException(
        ErrorCode.SNAPSHOT_TOO_OLD,
        "The version of table '%s.%s' that this transaction reads is no longer kept; try restarting transaction"
            .formatted(schema.database(), schema.name()));
  }
}
