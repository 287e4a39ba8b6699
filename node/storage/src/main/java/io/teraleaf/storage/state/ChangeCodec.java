package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.columnstore.Cut;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import java.util.List;

/** A change as bytes: a letter, then its fields in the order of its record. */
final class ChangeCodec {
  private ChangeCodec() {}

  static void write(ByteWriter out, Change change) {
    switch (change) {
      case Change.DefineTable(TableSchema schema) -> {
        out.writeByte('T');
        SchemaCodec.writeTable(out, schema);
      }
      case Change.DropTable(long tableId) -> start(out, 'D', tableId);
      case Change.Commit commit -> {
        start(out, 'C', commit.transactionId());
        out.writeLong(commit.timestamp());
        out.writeBoolean(commit.decides());
        out.writeList(commit.writes(), ChangeCodec::writeWrite);
      }
      case Change.Prepare prepare -> {
        start(out, 'P', prepare.transactionId());
        out.writeLong(prepare.timestamp());
        out.writeCount(prepare.home());
        out.writeList(prepare.writes(), ChangeCodec::writeWrite);
      }
      case Change.CommitPrepared(long transactionId, long timestamp) -> {
        start(out, 'K', transactionId);
        out.writeLong(timestamp);
      }
      case Change.AbortPrepared(long transactionId) -> start(out, 'A', transactionId);
      case Change.ForgetDecision(long transactionId) -> start(out, 'F', transactionId);
      case Change.SealBuffer(long tableId) -> start(out, 'S', tableId);
      case Change.Replace replace -> {
        start(out, 'R', replace.tableId());
        out.writeList(replace.containerIds(), ByteWriter::writeLongCount);
        replace.run().write(out);
        out.writeLong(replace.timestamp());
        out.writeList(
            replace.deleted(),
            (_, deleted) -> {
              out.writeLong(deleted.timestamp());
              deleted.rows().write(out);
            });
        out.writeList(
            replace.toDelete(),
            (_, deletes) -> {
              out.writeLongCount(deletes.transactionId());
              deletes.rows().write(out);
            });
      }
    }
  }

  static Change read(ByteReader in, SegmentFolder folder) {
    int kind = in.readByte();
    return switch (kind) {
      case 'T' -> new Change.DefineTable(SchemaCodec.readTable(in));
      case 'D' -> new Change.DropTable(in.readLongCount());
      case 'C' ->
          new Change.Commit(
              in.readLongCount(), in.readLong(), in.readBoolean(), readWrites(in, folder));
      case 'P' ->
          new Change.Prepare(
              in.readLongCount(), in.readLong(), in.readCount(), readWrites(in, folder));
      case 'K' -> new Change.CommitPrepared(in.readLongCount(), in.readLong());
      case 'A' -> new Change.AbortPrepared(in.readLongCount());
      case 'F' -> new Change.ForgetDecision(in.readLongCount());
      case 'S' -> new Change.SealBuffer(in.readLongCount());
      case 'R' ->
          new Change.Replace(
              in.readLongCount(),
              in.readList(ByteReader::readLongCount),
              Run.read(in, folder),
              in.readLong(),
              in.readList(_ -> new Cut.Deleted(in.readLong(), RowSet.read(in))),
              in.readList(_ -> new Change.PreparedDeletes(in.readLongCount(), RowSet.read(in))));
      default -> throw new IllegalArgumentException("unknown change " + kind);
    };
  }

  private static void start(ByteWriter out, char kind, long id) {
    out.writeByte(kind);
    out.writeLongCount(id);
  }

  private static void writeWrite(ByteWriter out, Write write) {
    switch (write) {
      case Write.Rows(long tableId, Batch rows) -> {
        start(out, 'B', tableId);
        VectorCodec.writeBatch(out, rows);
      }
      case Write.Segments(long tableId, Run run, RowSet dead) -> {
        start(out, 'S', tableId);
        run.write(out);
        dead.write(out);
      }
      case Write.Deletes(long tableId, RowSet rows) -> {
        start(out, 'D', tableId);
        rows.write(out);
      }
    }
  }

  private static List<Write> readWrites(ByteReader in, SegmentFolder folder) {
    return in.readList(_ -> readWrite(in, folder));
  }

  private static Write readWrite(ByteReader in, SegmentFolder folder) {
    int kind = in.readByte();
    return switch (kind) {
      case 'B' -> new Write.Rows(in.readLongCount(), VectorCodec.readBatch(in));
      case 'S' -> new Write.Segments(in.readLongCount(), Run.read(in, folder), RowSet.read(in));
      case 'D' -> new Write.Deletes(in.readLongCount(), RowSet.read(in));
      default -> throw new IllegalArgumentException("unknown write " + kind);
    };
  }
}
