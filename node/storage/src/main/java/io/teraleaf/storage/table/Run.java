package io.teraleaf.storage.table;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;

/** Segments whose rows, taken one segment after another, are in the table's order. */
public record Run(List<SegmentFile> files) {
  public Run {
    files = List.copyOf(files);
  }

  public long rows() {
    return files.stream().mapToLong(file -> file.description().rows()).sum();
  }

  public long rawBytes() {
    return files.stream().mapToLong(file -> file.description().rawBytes()).sum();
  }

  public boolean isDamaged() {
    return files.stream().anyMatch(SegmentFile::isDamaged);
  }

  /** Adds a reference to each file; somebody must be holding one already. */
  public void retain() {
    files.forEach(SegmentFile::retain);
  }

  public void release() {
    files.forEach(SegmentFile::release);
  }

  /** Releases the files and has them deleted after their last reader. */
  public void discard() {
    files.forEach(SegmentFile::discard);
  }

  public void write(ByteWriter out) {
    out.writeList(
        files,
        (_, file) -> {
          SegmentFile.Description description = file.description();
          out.writeLongCount(description.tableId());
          out.writeLongCount(description.id());
          out.writeCount(description.rows());
          out.writeLongCount(description.rawBytes());
          out.writeLongCount(description.fileBytes());
        });
  }

  public static Run read(ByteReader in, SegmentFolder folder) {
    return new Run(
        in.readList(_ ->
            folder.adopt(
                new SegmentFile.Description(
                    in.readLongCount(),
                    in.readLongCount(),
                    in.readCount(),
                    in.readLongCount(),
                    in.readLongCount()))));
  }
}
