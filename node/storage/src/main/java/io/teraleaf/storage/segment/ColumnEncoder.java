package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.order.DistinctValues;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.kernels.PackedInts;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses and writes the encoding of one column. Codes are preferred where they cost little more
 * than the smallest form, since scans filter and group on them without decoding.
 */
final class ColumnEncoder {
  private static final int MAX_DICTIONARY_ENTRIES = (1 << 16) - 1;
  private static final long MAX_DICTIONARY_BYTES = 4 << 20;
  private static final int MIN_AVERAGE_RUN = 16;

  /** Integer codes up to this wide can index an array of groups. */
  private static final int GROUPABLE_WIDTH = 16;

  /** Leaves room for the NULL code below 2^31. */
  private static final long MAX_CODE = Integer.MAX_VALUE - 2;

  private final Chunks.Writer out;
  private final ColumnVector column;
  private final Collation collation;
  private final int rows;
  private final int nullCount;
  private Encoding encoding = Encoding.PAGED;
  private Value min = Value.NULL;
  private Value max = Value.NULL;

  private ColumnEncoder(ByteWriter chunk, ColumnVector column, Collation collation) {
    this.out = new Chunks.Writer(chunk);
    this.column = column;
    this.collation = collation;
    rows = column.size();
    nullCount =
        column.nulls() == null ? 0 : (int) IntStream.range(0, rows).filter(column::isNull).count();
  }

  /** Fills an empty buffer with the chunk that will stand at {@code offset} in the file. */
  static ColumnSummary encode(ByteWriter chunk, SqlType type, ColumnVector column, long offset) {
    ColumnEncoder encoder = new ColumnEncoder(chunk, column, type.collation());
    encoder.write();
    return encoder.summary(chunk, type, 1, offset);
  }

  /** As {@link #encode} for a column of one value, in a time that does not depend on the rows. */
  static ColumnSummary encodeRepeated(ByteWriter chunk, SqlType type, Value value, int rows) {
    ColumnVector one = ColumnVector.of(type.layout(), List.of(value));
    ColumnEncoder encoder = new ColumnEncoder(chunk, one, type.collation());
    CodeBook book =
        value instanceof Value.OfLong(long number)
            ? new CodeBook.Progression(number, 1, 1, false, type.layout())
            : new CodeBook.Dictionary(one);
    CodedData.writeOneRun(encoder.out, book, rows);
    encoder.out.finish();
    encoder.encoding = Encoding.RUN_LENGTH;
    encoder.min = value;
    encoder.max = value;
    return encoder.summary(chunk, type, rows, 0);
  }

  /** The chunk holds each of the column's values {@code repeats} times. */
  private ColumnSummary summary(ByteWriter chunk, SqlType type, int repeats, long offset) {
    boolean bounded = isShort(min) && isShort(max);
    return new ColumnSummary(
        type,
        encoding,
        nullCount * repeats,
        PlainSize.of(type, column, nullCount) * repeats,
        bounded ? min : Value.NULL,
        bounded ? max : Value.NULL,
        offset,
        chunk.size(),
        FileFormat.checksum(chunk.array(), 0, chunk.size()));
  }

  private static boolean isShort(Value bound) {
    return !(bound instanceof Value.OfBytes(byte[] bytes))
        || bytes.length <= SegmentColumn.MAX_BOUND_BYTES;
  }

  private void write() {
    LongVector integers = asIntegers();
    if (integers != null && nullCount < rows) {
      writeIntegers(integers);
    } else if (!writeDictionary(Math.max(256, rows / 2))) {
      findBounds();
      if (column instanceof BytesVector strings && SymbolData.tryToWrite(out, strings)) {
        encoding = Encoding.SYMBOL_TABLE;
      } else {
        PagedData.write(out, column);
      }
    }
    out.finish();
  }

  private @Nullable LongVector asIntegers() {
    boolean[] nulls = nullCount == 0 ? null : column.nulls();
    if (column instanceof WideVector wide
        && IntStream.range(0, rows).allMatch(row -> wide.isNull(row) || wide.fitsLong(row))) {
      return new LongVector(wide.low(), nulls, rows);
    }
    return column instanceof LongVector longs ? new LongVector(longs.values(), nulls, rows) : null;
  }

  private void writeIntegers(LongVector integers) {
    LongBounds bounds = LongBounds.of(integers, 0, rows);
    boolean wide = column.layout() == Layout.WIDE;
    min = wide ? Value.of(BigInteger.valueOf(bounds.min())) : Value.of(bounds.min());
    max = wide ? Value.of(BigInteger.valueOf(bounds.max())) : Value.of(bounds.max());
    long factor = bounds.span() < 0 ? 1 : commonFactor(integers, bounds.min());
    long steps = Long.divideUnsigned(bounds.span(), factor);
    boolean codable = Long.compareUnsigned(steps, MAX_CODE) <= 0;
    int width = PackedInts.widthOf(codable && nullCount > 0 ? steps + 1 : steps);
    // A dictionary must save two bits a row, and its entries take 64 bits each.
    if (width > 2
        && writeDictionary(
            Math.min(rows / 32, (1 << Math.min(width - 2, 20)) - (nullCount > 0 ? 1 : 0)))) {
      return;
    }
    if (width > GROUPABLE_WIDTH) {
      FramedData.Shape shape = FramedData.Shape.of(integers, factor);
      if (!codable || (shape.bitsPerRow() < 0.75 * width && !hasLongRuns(integers))) {
        FramedData.write(out, integers, factor, shape);
        encoding = Encoding.INTEGER_FRAMES;
        return;
      }
    }
    int nullCode = (int) steps + 1;
    long[] values = integers.values();
    int[] codes = new int[rows];
    for (int row = 0; row < rows; row++) {
      long distance = values[row] - bounds.min();
      codes[row] =
          integers.isNull(row) ? nullCode : (int) (factor == 1 ? distance : distance / factor);
    }
    writeCodes(
        new CodeBook.Progression(bounds.min(), factor, nullCode, nullCount > 0, column.layout()),
        codes);
  }

  private static long commonFactor(LongVector integers, long min) {
    long factor = 0;
    for (int row = 0; row < integers.size() && factor != 1; row++) {
      long rest = integers.isNull(row) ? 0 : integers.values()[row] - min;
      while (factor != 0 && (rest %= factor) != 0) {
        long larger = factor;
        factor = rest;
        rest = larger;
      }
      factor = factor == 0 ? rest : factor;
    }
    return Math.max(factor, 1);
  }

  private boolean hasLongRuns(LongVector integers) {
    long[] values = integers.values();
    int runs = 1;
    for (int row = 1; row < rows && runs <= rows / MIN_AVERAGE_RUN; row++) {
      runs += values[row] == values[row - 1] ? 0 : 1;
    }
    return runs <= rows / MIN_AVERAGE_RUN;
  }

  private boolean writeDictionary(int maxEntries) {
    DistinctValues found = DistinctValues.of(column, Math.min(maxEntries, MAX_DICTIONARY_ENTRIES));
    if (found == null || found.values().sizeBytes() > MAX_DICTIONARY_BYTES) {
      return false;
    }
    DistinctValues distinct = found.sorted(collation);
    ColumnVector values = distinct.values();
    VectorBuilder entries = new VectorBuilder(column.layout(), values.size() + 1);
    entries.appendAll(values);
    if (nullCount > 0) {
      entries.appendNull();
    }
    if (values.size() > 0) {
      min = values.get(0);
      max = values.get(values.size() - 1);
    }
    writeCodes(new CodeBook.Dictionary(entries.build()), distinct.codes());
    return true;
  }

  private void writeCodes(CodeBook book, int[] codes) {
    int runs = 1;
    for (int row = 1; row < rows; row++) {
      runs += codes[row] == codes[row - 1] ? 0 : 1;
    }
    long width = PackedInts.widthOf(book.codeLimit() - 1L);
    boolean smaller = runs * (width + PackedInts.widthOf(rows)) < rows * width;
    boolean asRuns = runs == 1 || (smaller && runs <= rows / MIN_AVERAGE_RUN);
    CodedData.write(out, book, codes, asRuns);
    Encoding byRow =
        book instanceof CodeBook.Dictionary ? Encoding.DICTIONARY : Encoding.INTEGER_VALUE;
    encoding = asRuns ? Encoding.RUN_LENGTH : byRow;
  }

  private void findBounds() {
    int smallest = -1;
    int largest = -1;
    for (int row = 0; row < rows; row++) {
      if (column.isNull(row)) {
        continue;
      }
      if (smallest < 0 || RowOrder.compareExactly(column, row, column, smallest, collation) < 0) {
        smallest = row;
      }
      if (largest < 0 || RowOrder.compareExactly(column, row, column, largest, collation) > 0) {
        largest = row;
      }
    }
    min = column.get(smallest);
    max = column.get(largest);
  }
}
