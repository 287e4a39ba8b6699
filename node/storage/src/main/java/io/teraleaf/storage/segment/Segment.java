package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.Kernels;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A memory-mapped segment file, safe for use by many threads until it is closed.
 *
 * <pre>
 * file    = header, column chunks (each at a multiple of 64), footer, footer length, footer CRC-32C
 * footer  = segment id, rows, list of column
 * column  = type, encoding, NULL count, plain size, min, max, offset, length, CRC-32C
 * </pre>
 */
public final class Segment implements AutoCloseable {
  public static final int MAX_ROWS = 1 << 20;

  static final FileFormat FORMAT = FileFormat.of("segment", "TLSG", 1);
  static final int TRAILER_BYTES = 2 * Integer.BYTES;

  private final Path path;
  private final Disk.Mapping mapping;
  private final long id;
  private final int checksum;
  private final long sizeBytes;
  private final int rowCount;
  private final List<SegmentColumn> columns;

  /** Those of the file, of which a view may show others. */
  private final List<SegmentColumn> written;

  private volatile @Nullable View latestView;

  private record View(StoredColumns layout, Segment segment) {}

  private record Footer(long id, int rows, List<SegmentColumn> columns) {
    /** A column that has its expected type shares that object, which may list many members. */
    static Footer of(Path path, MemorySegment file, List<SqlType> expected) {
      ByteReader in = readFooter(path, file);
      try {
        long id = in.readLong();
        int rows = in.readCount();
        Structure.require(rows > 0 && rows <= MAX_ROWS, "it has no rows, or too many");
        List<SegmentColumn> columns = new ArrayList<>();
        for (ColumnSummary summary : in.readList(ColumnSummary::read)) {
          Structure.require(summary.fits(rows), "a column's bounds or NULLs are impossible");
          int place = columns.size();
          boolean same = place < expected.size() && expected.get(place).equals(summary.type());
          columns.add(
              new SegmentColumn(
                  path, file, rows, same ? summary.withType(expected.get(place)) : summary));
        }
        return new Footer(id, rows, List.copyOf(columns));
      } catch (RuntimeException failure) {
        throw Structure.blame(path, failure);
      }
    }
  }

  private Segment(Segment origin, List<SegmentColumn> columns) {
    path = origin.path;
    mapping = new Borrowed(origin.bytes());
    id = origin.id;
    checksum = origin.checksum;
    sizeBytes = origin.sizeBytes;
    rowCount = origin.rowCount;
    written = origin.written;
    this.columns = columns;
  }

  private Segment(Path path, Disk.Mapping mapping, long id, List<SqlType> types) {
    this.path = path;
    this.mapping = mapping;
    MemorySegment file = mapping.memory();
    sizeBytes = file.byteSize();
    Footer footer = Footer.of(path, file, types);
    this.id = id;
    checksum = checksumIn(file);
    if (footer.id() != id) {
      throw SqlException.corruptFile(
          path, "it should hold segment " + id + " but holds " + footer.id());
    }
    rowCount = footer.rows();
    columns = footer.columns();
    written = columns;
    List<SqlType> foundTypes = columns.stream().map(SegmentColumn::type).toList();
    // Columns may have been added or widened since.
    if (IntStream.range(0, Math.min(types.size(), foundTypes.size()))
        .anyMatch(column -> foundTypes.get(column).layout() != types.get(column).layout())) {
      throw SqlException.corruptFile(
          path, "its columns should be " + types + " but are " + foundTypes);
    }
  }

  /** Checks the footer; each column is checked when it is first read. */
  public static Segment open(Disk disk, Path path, long id, List<SqlType> types) {
    Disk.Mapping mapping = mapExisting(disk, path);
    try {
      return new Segment(path, mapping, id, types);
    } catch (RuntimeException e) {
      mapping.close();
      throw e;
    }
  }

  /** A segment in memory, which the caller keeps and frees. The path serves only in errors. */
  public static Segment over(Path path, MemorySegment file, long id, List<SqlType> types) {
    return new Segment(path, new Borrowed(file), id, types);
  }

  private record Borrowed(MemorySegment memory) implements Disk.Mapping {
    @Override
    public void close() {}
  }

  /** The {@link #checksum()} of a file, after checking only its footer. */
  public static int checksumOf(Disk disk, Path path) {
    try (Disk.Mapping mapping = mapExisting(disk, path)) {
      readFooter(path, mapping.memory());
      return checksumIn(mapping.memory());
    }
  }

  /** As {@link #checksumOf}, after checking every column as well. */
  public static int verify(Disk disk, Path path) {
    try (Disk.Mapping mapping = mapExisting(disk, path)) {
      MemorySegment file = mapping.memory();
      Footer.of(path, file, List.of()).columns().forEach(SegmentColumn::verifiedChunk);
      return checksumIn(file);
    }
  }

  private static Disk.Mapping mapExisting(Disk disk, Path path) {
    if (!disk.exists(path)) {
      throw SqlException.corruptFile(path, "it is missing");
    }
    return disk.map(path);
  }

  private static int checksumIn(MemorySegment file) {
    return Chunks.copy(file, file.byteSize() - Integer.BYTES, Integer.BYTES).readInt();
  }

  private static ByteReader readFooter(Path path, MemorySegment file) {
    long footerEnd = file.byteSize() - TRAILER_BYTES;
    if (footerEnd < FileFormat.HEADER_BYTES) {
      throw SqlException.corruptFile(path, "it is too short to be a segment");
    }
    FORMAT.checkHeader(path, Chunks.copy(file, 0, FileFormat.HEADER_BYTES));
    ByteReader trailer = Chunks.copy(file, footerEnd, TRAILER_BYTES);
    int length = trailer.readInt();
    if (length <= 0 || length > footerEnd) {
      throw SqlException.corruptFile(path, "it does not end with a footer");
    }
    FileFormat.verify(
        path,
        "its footer",
        trailer.readInt(),
        Chunks.checksum(file.asSlice(footerEnd - length, length)));
    return Chunks.copy(file, footerEnd - length, length);
  }

  /**
   * A view with the columns of a table, where this segment's are the first of its slots. One that
   * it lacks is a single run. The view is good for as long as this segment is open.
   */
  public Segment as(StoredColumns layout) {
    if (layout.isAsDeclared()) {
      return this;
    }
    View view = latestView;
    if (view == null || !view.layout().equals(layout)) {
      List<SegmentColumn> shown =
          layout.places().stream()
              .map(place -> columnFor(place, layout.slots().get(place)))
              .toList();
      view = new View(layout, new Segment(this, shown));
      latestView = view;
    }
    return view.segment();
  }

  private SegmentColumn columnFor(int place, StoredColumns.Slot slot) {
    return place < columns.size()
        ? columns.get(place).widened(slot.type())
        : SegmentColumn.constant(path, slot.type(), slot.initial(), rowCount);
  }

  /** The whole file. */
  public MemorySegment bytes() {
    return mapping.memory();
  }

  /** Checks the footer and every column now, even if they have been checked before. */
  public void verify() {
    readFooter(path, bytes());
    written.forEach(SegmentColumn::verifiedChunk);
  }

  public Path path() {
    return path;
  }

  public long id() {
    return id;
  }

  /** The checksum of the footer, which holds those of the columns. */
  public int checksum() {
    return checksum;
  }

  public List<SegmentColumn> columns() {
    return columns;
  }

  public int rowCount() {
    return rowCount;
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  /** What the values in the file would take without compression. */
  public long plainBytes() {
    return written.stream().mapToLong(SegmentColumn::plainBytes).sum();
  }

  public SegmentColumn column(int index) {
    return columns.get(index);
  }

  /** Decodes all columns of a range of rows. */
  public Batch read(int from, int count) {
    return new Batch(
        columns.stream().map(column -> column.data().read(Kernels.best(), from, count)).toList(),
        count);
  }

  /** Decodes some columns of a range of rows. */
  public Batch read(List<Integer> chosen, int from, int count) {
    ColumnVector[] vectors = new ColumnVector[chosen.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = column(chosen.get(i)).data().read(Kernels.best(), from, count);
    }
    return new Batch(List.of(vectors), count);
  }

  /** Decodes some columns of the first {@code count} listed rows, which are in ascending order. */
  public Batch seek(List<Integer> chosen, int[] rows, int count) {
    ColumnVector[] vectors = new ColumnVector[chosen.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = column(chosen.get(i)).data().seek(rows, count);
    }
    return new Batch(List.of(vectors), count);
  }

  /** Decodes all columns of the first {@code count} listed rows, which are in ascending order. */
  public Batch seek(int[] rows, int count) {
    ColumnVector[] vectors = new ColumnVector[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = column(i).data().seek(rows, count);
    }
    return new Batch(List.of(vectors), count);
  }

  @Override
  public void close() {
    mapping.close();
  }
}
