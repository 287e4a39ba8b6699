package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One column of a segment: what the footer says of it, and the way to its values. */
public final class SegmentColumn {
  /** A column whose smallest or largest string is longer than this has no bounds. */
  public static final int MAX_BOUND_BYTES = 256;

  private final Path path;
  private final MemorySegment file;
  private final int rowCount;
  private final ColumnSummary summary;
  private volatile @Nullable ColumnData data;

  SegmentColumn(Path path, MemorySegment file, int rowCount, ColumnSummary summary) {
    this.path = path;
    this.file = file;
    this.rowCount = rowCount;
    this.summary = summary;
  }

  /** A column that is in no file, with one value in every row. */
  static SegmentColumn constant(Path path, SqlType type, Value value, int rows) {
    ByteWriter chunk = new ByteWriter();
    ColumnSummary summary = ColumnEncoder.encodeRepeated(chunk, type, value, rows);
    MemorySegment memory = Arena.ofAuto().allocate(chunk.size(), Chunks.ALIGNMENT);
    memory.copyFrom(MemorySegment.ofArray(chunk.toByteArray()));
    return new SegmentColumn(path, memory, rows, summary);
  }

  /** As a column of a type that holds the same values in the same way. */
  SegmentColumn widened(SqlType type) {
    return type.equals(type())
        ? this
        : new SegmentColumn(path, file, rowCount, summary.withType(type));
  }

  public SqlType type() {
    return summary.type();
  }

  public Encoding encoding() {
    return summary.encoding();
  }

  /** The size of its values in the file. */
  public int sizeBytes() {
    return summary.length();
  }

  /** See {@link PlainSize}. */
  public long plainBytes() {
    return summary.plainBytes();
  }

  public int nullCount() {
    return summary.nullCount();
  }

  /** Whether {@link #min()} and {@link #max()} are exact; over only NULLs they are NULL. */
  public boolean hasBounds() {
    return !summary.min().isNull() || nullCount() == rowCount;
  }

  public Value min() {
    return summary.min();
  }

  public Value max() {
    return summary.max();
  }

  /** The encoded values, whose checksum is verified before they are first given out. */
  public ColumnData data() {
    ColumnData known = data;
    return known != null ? known : load();
  }

  MemorySegment verifiedChunk() {
    if (summary.offset() < 0 || summary.offset() > file.byteSize() - summary.length()) {
      throw SqlException.corruptFile(path, "a column lies beyond its end");
    }
    MemorySegment chunk = file.asSlice(summary.offset(), summary.length());
    FileFormat.verify(
        path, "the column at byte " + summary.offset(), summary.checksum(), Chunks.checksum(chunk));
    return chunk;
  }

  private synchronized ColumnData load() {
    ColumnData known = data;
    if (known == null) {
      try {
        known = open(new Chunks.Reader(path, verifiedChunk()));
        Structure.require(known.encoding() == encoding(), "a column has two encodings");
      } catch (RuntimeException failure) {
        throw Structure.blame(path, failure);
      }
      data = known;
    }
    return known;
  }

  private ColumnData open(Chunks.Reader in) {
    Layout layout = type().layout();
    int tag = in.fields().readByte();
    return switch (tag) {
      case CodedData.TAG -> new CodedData(in, layout, rowCount, nullCount() > 0);
      case FramedData.TAG -> new FramedData(in, layout, rowCount);
      case PagedData.TAG -> new PagedData(in, layout, rowCount);
      case SymbolData.TAG -> new SymbolData(in, layout, rowCount);
      default -> throw SqlException.corruptFile(path, "it has the unknown encoding " + tag);
    };
  }
}
