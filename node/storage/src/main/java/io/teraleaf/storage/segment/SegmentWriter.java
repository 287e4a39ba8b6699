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
  private SegmentWriter() {}

  /** Writes the rows in the order given, and syncs the file but not its folder. */
  public static void write(Disk disk, Path path, long id, List<SqlType> types, Batch rows) {
    if (rows.size() == 0 || rows.size() > Segment.MAX_ROWS) {
      throw new IllegalArgumentException("a segment cannot have " + rows.size() + " rows");
    }
    try (Disk.Output file = disk.create(path)) {
      ByteWriter buffer = new ByteWriter(4 * rows.size());
      Segment.FORMAT.writeHeader(buffer);
      List<ColumnSummary> summaries = new ArrayList<>();
      for (int column = 0; column < types.size(); column++) {
        appendPadded(file, buffer);
        summaries.add(
            ColumnEncoder.encode(buffer, types.get(column), rows.column(column), file.size()));
      }
      appendPadded(file, buffer);
      buffer.writeLong(id);
      buffer.writeCount(rows.size());
      buffer.writeList(summaries, (out, summary) -> summary.write(out));
      int footerLength = buffer.size();
      buffer.writeInt(footerLength);
      buffer.writeInt(FileFormat.checksum(buffer.array(), 0, footerLength));
      file.append(buffer.array(), 0, buffer.size());
      file.sync();
    }
  }

  private static void appendPadded(Disk.Output file, ByteWriter buffer) {
    Chunks.pad(buffer);
    file.append(buffer.array(), 0, buffer.size());
    buffer.truncate(0);
  }
}
