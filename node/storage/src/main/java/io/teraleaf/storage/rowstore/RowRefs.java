package io.teraleaf.storage.rowstore;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.storage.table.MemoryRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A list of rows in any pages, which keeps their bytes alive. One thread fills it. */
final class RowRefs implements MemoryRows {
  private final RowFormat format;
  private byte[][] arrays;
  private int[] starts;
  private long[] serials;

  /** Null while all rows are written in {@link #format}. */
  private RowFormat @Nullable [] formats;

  private int size;
  private boolean vouched;

  RowRefs(RowFormat format, int expectedRows) {
    this.format = format;
    arrays = new byte[expectedRows][];
    starts = new int[expectedRows];
    serials = new long[expectedRows];
  }

  void add(Page page, int slot) {
    reserve(1);
    noteFormat(page.format(), size, size + 1);
    arrays[size] = page.data();
    starts[size] = page.start(slot);
    serials[size++] = page.serial(slot);
  }

  /** Adds the slots in {@code [from, to)} whose bits are set. */
  void addAll(Page page, BitSet slots, int from, int to) {
    int first = size;
    for (int slot = slots.nextSetBit(from); slot >= 0 && slot < to; ) {
      int end = Math.min(to, slots.nextClearBit(slot));
      reserve(end - slot);
      page.locate(slot, end - slot, starts, serials, size);
      size += end - slot;
      slot = slots.nextSetBit(end);
    }
    Arrays.fill(arrays, first, size, page.data());
    noteFormat(page.format(), first, size);
  }

  private void noteFormat(RowFormat written, int from, int to) {
    if (formats == null && !written.equals(format)) {
      formats = new RowFormat[starts.length];
      Arrays.fill(formats, 0, from, format);
    }
    if (formats != null) {
      Arrays.fill(formats, from, to, written);
    }
  }

  /** Those of its rows that pass a test, by their places here. */
  RowRefs only(IntPredicate wanted) {
    RowRefs some = new RowRefs(format, 0);
    for (int row = 0; row < size; row++) {
      if (wanted.test(row)) {
        some.reserve(1);
        some.noteFormat(formats == null ? format : formats[row], some.size, some.size + 1);
        some.arrays[some.size] = arrays[row];
        some.starts[some.size] = starts[row];
        some.serials[some.size++] = serials[row];
      }
    }
    return some;
  }

  void markVouched() {
    vouched = true;
  }

  @Override
  public boolean isVouched() {
    return vouched;
  }

  byte[][] arrays() {
    return arrays;
  }

  int[] starts() {
    return starts;
  }

  long[] serials() {
    return serials;
  }

  @Override
  public int slots() {
    return size;
  }

  Batch read(List<Integer> columns) {
    return read(columns, 0, size);
  }

  @Override
  public Batch read(List<Integer> columns, int from, int count) {
    List<ColumnVector> vectors = new ArrayList<>(columns.size());
    for (int column : columns) {
      vectors.add(column == RowIds.COLUMN ? addresses(from, count) : read(column, from, count));
    }
    return new Batch(vectors, count);
  }

  private ColumnVector read(int column, int from, int count) {
    RowFormat[] written = formats;
    if (written == null || count == 0) {
      return format.read(column, format, this, from, count);
    }
    VectorBuilder all = null;
    for (int start = from, end = from; start < from + count; start = end) {
      while (end < from + count && written[end].equals(written[start])) {
        end++;
      }
      ColumnVector alike = format.read(column, written[start], this, start, end - start);
      if (end - start == count) {
        return alike;
      }
      all = all == null ? new VectorBuilder(alike.layout(), count) : all;
      all.appendAll(alike);
    }
    return requireNonNull(all).build();
  }

  private LongVector addresses(int from, int count) {
    long[] addresses = new long[count];
    for (int row = 0; row < count; row++) {
      addresses[row] = Serials.toAddress(serials[from + row]);
    }
    return LongVector.of(addresses);
  }

  private void reserve(int more) {
    if (more > starts.length - size) {
      int capacity = Math.max(size + more, 2 * size);
      arrays = Arrays.copyOf(arrays, capacity);
      starts = Arrays.copyOf(starts, capacity);
      serials = Arrays.copyOf(serials, capacity);
      formats = formats == null ? null : Arrays.copyOf(formats, capacity);
    }
  }
}
