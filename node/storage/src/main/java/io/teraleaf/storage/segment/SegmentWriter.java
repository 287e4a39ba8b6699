package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes the file that {@link Segment} describes. */
public final class SegmentWriter {
  /** Linux caches whole, aligned writes of this size in huge pages, which scans cross faster. */
  private static final int WRITE_BYTES = 2 << 20;

  private SegmentWriter() {}

  /** Writes the rows in the order given, and syncs the file but not its folder. */
  public static void write(Disk disk, Path path, long id, List<SqlType> types, Batch rows) {
    if (rows.size() == 0 || rows.size() > Segment.MAX_ROWS) {
      throw new IllegalArgumentException("a segment cannot have " + rows.size() + " rows");
    }
    try (Disk.Output file = disk.create(path)) {
      ByteWriter unwritten = new ByteWriter(4 * rows.size());
      ByteWriter chunk = new ByteWriter(4 * rows.size());
      Segment.FORMAT.writeHeader(unwritten);
      Chunks.pad(unwritten);
      List<ColumnSummary> summaries = new ArrayList<>();
      for (int column = 0; column < types.size(); column++) {
        chunk.truncate(0);
        summaries.add(
            ColumnEncoder.encode(
                chunk, types.get(column), rows.column(column), file.size() + unwritten.size()));
        unwritten.writeRaw(chunk.array(), 0, chunk.size());
        Chunks.pad(unwritten);
        appendWholePages(file, unwritten);
      }
      int footerStart = unwritten.size();
      unwritten.writeLong(id);
      unwritten.writeCount(rows.size());
      unwritten.writeList(summaries, (out, summary) -> summary.write(out));
      int footerLength = unwritten.size() - footerStart;
      unwritten.writeInt(footerLength);
      unwritten.writeInt(FileFormat.checksum(unwritten.array(), footerStart, footerLength));
      file.append(unwritten.array(), 0, unwritten.size());
      file.sync();
    }
  }

  private static void appendWholePages(Disk.Output file, ByteWriter unwritten) {
    int rest = unwritten.size() % WRITE_BYTES;
    int whole = unwritten.size() - rest;
    for (int from = 0; from < whole; from += WRITE_BYTES) {
      file.append(unwritten.array(), from, WRITE_BYTES);
    }
    System.arraycopy(unwritten.array(), whole, unwritten.array(), 0, rest);
    unwritten.truncate(rest);
  }
}
