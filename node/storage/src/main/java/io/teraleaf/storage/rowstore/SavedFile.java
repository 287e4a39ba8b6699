package io.teraleaf.storage.rowstore;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.Positions;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A segment with the rows that were alive in a range of serials when it was written. If there were
 * gaps between them, it has their serials as its first column.
 *
 * @param dead the rows that a checkpoint has found deleted since; never changed
 */
record SavedFile(SegmentFile file, long firstSerial, long endSerial, Positions dead) {
  /** Takes rows with the columns that the table had when they were saved, and their serials. */
  interface Loader {
    void load(Batch rows, long[] serials);
  }

  private static final long CHUNK_BYTES = 4 << 20;

  /** Writes a list of rows that is in order of serials. */
  static SavedFile write(SegmentFolder folder, TableSchema table, RowFormat format, RowRefs rows) {
    long first = rows.serials()[0];
    long end = rows.serials()[rows.slots() - 1] + 1;
    boolean gaps = end - first != rows.slots();
    List<ColumnVector> columns = new ArrayList<>(rows.read(format.allColumns()).columns());
    if (gaps) {
      columns.addFirst(new LongVector(rows.serials(), null, rows.slots()));
    }
    SegmentFile file =
        folder.writeUnshared(storedSchema(table, gaps), new Batch(columns, rows.slots()));
    return new SavedFile(file, first, end, new Positions());
  }

  /** Has no keys, so that the segment gets no index pieces. */
  private static TableSchema storedSchema(TableSchema table, boolean withSerials) {
    List<ColumnSchema> columns = new ArrayList<>(table.columns());
    if (withSerials) {
      columns.addFirst(ColumnSchema.of("serial", SqlType.BIGINT));
    }
    return new TableSchema(
        table.id(), table.database(), table.name(), columns, List.of(), List.of(), "");
  }

  static SavedFile read(ByteReader in, SegmentFolder folder) {
    return new SavedFile(
        Run.read(in, folder).files().getFirst(),
        in.readLongCount(),
        in.readLongCount(),
        Positions.read(in));
  }

  void write(ByteWriter out) {
    new Run(List.of(file)).write(out);
    out.writeLongCount(firstSerial);
    out.writeLongCount(endSerial);
    dead.write(out);
  }

  int rows() {
    return file.description().rows();
  }

  /** Gives the rows that are not dead, a few at a time. */
  void load(TableSchema table, Loader loader) {
    Segment segment = open(table);
    List<Integer> columns =
        IntStream.range(hasGaps() ? 1 : 0, segment.columns().size()).boxed().toList();
    int step =
        Math.clamp(
            CHUNK_BYTES * rows() / Math.max(1, file.description().rawBytes()), 1, Page.MAX_ROWS);
    for (int from = 0; from < rows(); from += step) {
      int count = Math.min(step, rows() - from);
      long[] serials = serials(segment, from, count);
      int[] kept = new int[count];
      int size = 0;
      for (int row = 0; row < count; row++) {
        if (!dead.contains(from + row)) {
          serials[size] = serials[row];
          kept[size++] = row;
        }
      }
      if (size > 0) {
        Batch rows = segment.read(columns, from, count);
        loader.load(size == count ? rows : rows.gather(kept, size), serials);
      }
    }
  }

  /** The same file, with every row dead that is not among the live ones. */
  SavedFile withDeaths(TableSchema table, LiveRows live) {
    long[] serials = serials(open(table), 0, rows());
    return new SavedFile(file, firstSerial, endSerial, live.deadAmong(serials));
  }

  private boolean hasGaps() {
    return endSerial - firstSerial != rows();
  }

  private Segment open(TableSchema table) {
    return file.open(storedSchema(table, hasGaps()).types());
  }

  private long[] serials(Segment segment, int from, int count) {
    return hasGaps()
        ? Arrays.copyOf(
            ((LongVector) segment.column(0).data().read(Kernels.best(), from, count)).values(),
            count)
        : LongStream.range(firstSerial + from, firstSerial + from + count).toArray();
  }
}
