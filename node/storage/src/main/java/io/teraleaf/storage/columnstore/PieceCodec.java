package io.teraleaf.storage.columnstore;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import java.util.List;

/** A live piece in a checkpoint. */
final class PieceCodec {
  private PieceCodec() {}

  static void write(ByteWriter out, Piece piece) {
    long[] deleted = piece.deletions.latest().words();
    out.writeCount(deleted.length);
    out.writeLongs(deleted, 0, deleted.length);
    out.writeBoolean(piece instanceof StoredSegment);
    switch (piece) {
      case StoredSegment segment -> {
        new Run(List.of(segment.file)).write(out);
        out.writeLongCount(segment.runId);
      }
      case RowBuffer buffer -> {
        out.writeLongCount(buffer.id());
        VectorCodec.writeBatch(out, buffer.rows());
      }
    }
  }

  /** All of its rows count as committed at the timestamp. */
  static Piece read(
      ByteReader in, TableSchema schema, long timestamp, SegmentFolder folder, WriteMemory memory) {
    long[] deleted = in.readLongs(in.readCount());
    if (in.readBoolean()) {
      SegmentFile file = Run.read(in, folder).files().getFirst();
      return new StoredSegment(file, in.readLongCount(), timestamp, deleted);
    }
    RowBuffer buffer = new RowBuffer(in.readLongCount(), schema.types(), deleted, memory);
    buffer.add(VectorCodec.readBatch(in), timestamp, schema.indexes().size());
    return buffer;
  }
}
