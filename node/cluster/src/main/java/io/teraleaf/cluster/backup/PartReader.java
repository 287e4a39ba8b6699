package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.PackedFiles;
import io.teraleaf.cluster.backup.format.Part;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.storage.segment.PagedData;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import io.teraleaf.storage.table.Bits;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads the parts of a backup, and gives out no row of a file before it has verified all of it. */
final class PartReader {
  private static final int BATCH_ROWS = 4 * Batch.TARGET_ROWS;
  private static final int BATCH_BYTES = 4 << 20;

  private final Repository repository;
  private final QueryContext context;
  private final Buffers buffers;

  private interface Decoder<T> {
    T decode(Path file, byte[] bytes, MemoryBudget memory);
  }

  PartReader(Repository repository, QueryContext context) {
    this.repository = repository;
    this.context = context;
    buffers = new Buffers(context);
  }

  /** The part holds stored rows, and the sink gets them as the table declares them. */
  void read(Part part, StoredColumns layout, Consumer<Batch> sink) {
    try (MemoryBudget memory = context.memoryFor("rows of a backup")) {
      if (part.content().kind() == Content.Kind.ROWS) {
        List<Batch> batches = decode(part.content(), PackedFiles::decodeRows, memory);
        requireRows(part, batches.stream().mapToInt(Batch::size).sum());
        batches.forEach(rows -> sink.accept(layout.toDeclared(rows)));
      } else {
        Content deleted = part.deleted();
        long[] hidden =
            deleted == null ? new long[0] : decode(deleted, PackedFiles::decodeDeleted, memory);
        buffers.with(
            part.content().bytes(),
            buffer -> readSegment(part, open(part, layout, buffer), hidden, memory, sink));
      }
    }
  }

  private <T> T decode(Content file, Decoder<T> decoder, MemoryBudget memory) {
    memory.reserve(file.bytes());
    byte[] bytes = new byte[file.bytes()];
    repository.read(file, MemorySegment.ofArray(bytes));
    return repository.decoding(
        file.name(), () -> decoder.decode(Path.of(file.name()), bytes, memory));
  }

  private Segment open(Part part, StoredColumns layout, MemorySegment buffer) {
    List<SqlType> types = layout.slots().stream().map(StoredColumns.Slot::type).toList();
    String name = part.content().name();
    repository.read(part.content(), buffer);
    return repository.decoding(
        name,
        () -> {
          Segment segment = Segment.over(Path.of(name), buffer, part.segmentId(), types).as(layout);
          segment.columns().forEach(SegmentColumn::data);
          return segment;
        });
  }

  private void readSegment(
      Part part, Segment segment, long[] hidden, MemoryBudget memory, Consumer<Batch> sink) {
    requireRows(part, segment.rowCount() - Bits.count(hidden));
    for (int from = 0; from < segment.rowCount(); ) {
      int count = rowsThatFit(segment, from);
      Batch rows = segment.read(from, count);
      if (hidden.length > 0) {
        int[] shown = Bits.clearPositions(hidden, from, from + count);
        for (int i = 0; i < shown.length; i++) {
          shown[i] -= from;
        }
        rows = rows.gather(shown, shown.length);
      }
      // Strings of a dictionary take room only once they are copied.
      for (Batch piece : rows.split(BATCH_BYTES)) {
        memory.reserve(piece.sizeBytes());
        sink.accept(piece);
        memory.release(piece.sizeBytes());
      }
      from += count;
    }
  }

  private static int rowsThatFit(Segment segment, int from) {
    int bytesPerColumn = BATCH_BYTES / segment.columns().size();
    int rows =
        Math.min(Math.min(BATCH_ROWS, bytesPerColumn / Long.BYTES), segment.rowCount() - from);
    for (SegmentColumn column : segment.columns()) {
      if (column.type().isString() && column.data() instanceof PagedData pages) {
        rows = pages.rowsWithin(from, rows, BATCH_BYTES);
      }
    }
    return rows;
  }

  private void requireRows(Part part, int found) {
    if (found != part.rows()) {
      throw repository.damaged(
          part.content().name(), "it should have " + part.rows() + " rows but has " + found);
    }
  }
}
