package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.PackedInts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Short strings, each compressed alone with the column's {@link SymbolTable}.
 *
 * <pre>
 * fields = S, the longest string, all strings' bytes, list of (symbol (8), length (1)),
 *          packed NULL flags, a part with the codes, packed starts of each 32 rows' codes,
 *          packed ends of each row's codes from that start
 * </pre>
 */
public final class SymbolData implements ColumnData {
  /** No string of this encoding is longer. */
  public static final int MAX_STRING_BYTES = 1024;

  static final int TAG = 'S';

  private static final int GROUP_ROWS = 32;
  private static final int SAMPLED_PAGES = 4;
  private static final int TRAINING_BYTES = 24 << 10;

  /** Pages must be this much smaller to be worth their slower seeks. */
  private static final double PAGED_SHARE = 0.7;

  /** When every byte is escaped. */
  private static final long MAX_CODES_PER_ROW = 2 * MAX_STRING_BYTES;

  final Path file;

  private final int longest;
  private final double expansion;
  private final SymbolTable symbols;
  private final PackedInts nullFlags;
  private final MemorySegment codes;
  private final PackedInts groupStarts;
  private final PackedInts rowEnds;

  SymbolData(Chunks.Reader in, Layout layout, int rowCount) {
    file = in.file;
    longest = in.fields().readCount();
    long textBytes = in.fields().readLongCount();
    symbols = SymbolTable.read(in.fields());
    nullFlags = in.packed(rowCount);
    codes = in.part();
    groupStarts = in.packed(Math.ceilDiv(rowCount, GROUP_ROWS));
    rowEnds = in.packed(rowCount);
    expansion = textBytes / (codes.byteSize() + 1.0);
    Structure.require(
        layout == Layout.BYTES
            && longest <= MAX_STRING_BYTES
            && expansion >= 0
            && expansion <= SymbolTable.MAX_SYMBOL_BYTES,
        "its symbols cannot make the strings that it says");
  }

  /** Writes nothing, and says so, where pages suit the strings better. */
  static boolean tryToWrite(Chunks.Writer out, BytesVector column) {
    IntSummaryStatistics lengths =
        IntStream.range(0, column.size())
            .map(row -> column.isNull(row) ? 0 : column.length(row))
            .summaryStatistics();
    if (lengths.getMax() > MAX_STRING_BYTES) {
      return false;
    }
    int sampled = (int) Math.min(column.size(), TRAINING_BYTES / (lengths.getAverage() + 0.1));
    int[] rows = new int[sampled];
    Arrays.setAll(rows, i -> RowHashes.bucket(Hashes.mix(i + 1L), column.size()));
    SymbolEncoder encoder = SymbolEncoder.trainedOn(column.gather(rows, sampled));
    if (arePagesBetter(column, encoder)) {
      return false;
    }
    out.fields().writeByte(TAG);
    out.fields().writeCount(lengths.getMax());
    out.fields().writeLongCount(lengths.getSum());
    SymbolTable.write(out.fields(), encoder.symbols());
    out.nullFlags(column);
    writeCodes(out, column, encoder);
    return true;
  }

  private static boolean arePagesBetter(BytesVector column, SymbolEncoder encoder) {
    ByteWriter coded = new ByteWriter();
    long pagedBytes = 0;
    long plainBytes = 0;
    for (int page = 0; page < SAMPLED_PAGES; page++) {
      int from = column.size() / SAMPLED_PAGES * page;
      int to = PagedData.pageEnd(column, from);
      pagedBytes += PagedData.storedSize(column.slice(from, to - from));
      for (int row = from; row < to; row++) {
        encoder.encode(column, row, coded);
        plainBytes += column.length(row);
      }
    }
    return coded.size() > plainBytes || pagedBytes < PAGED_SHARE * coded.size();
  }

  private static void writeCodes(Chunks.Writer out, BytesVector column, SymbolEncoder encoder) {
    int[] starts = new int[Math.ceilDiv(column.size(), GROUP_ROWS)];
    int[] ends = new int[column.size()];
    out.part(part -> {
      int base = part.size();
      for (int row = 0; row < ends.length; row++) {
        if (row % GROUP_ROWS == 0) {
          starts[row / GROUP_ROWS] = part.size() - base;
        }
        if (!column.isNull(row)) {
          encoder.encode(column, row, part);
        }
        ends[row] = part.size() - base - starts[row / GROUP_ROWS];
      }
    });
    out.packed(starts, starts.length, Integer.SIZE);
    out.packed(ends, ends.length, PackedInts.widthOf(Arrays.stream(ends).max().orElse(0)));
  }

  @Override
  public Encoding encoding() {
    return Encoding.SYMBOL_TABLE;
  }

  @Override
  public Value get(int row) {
    return seek(new int[] {row}, 1).get(0);
  }

  @Override
  public ColumnVector read(Kernels kernels, int from, int count) {
    int[] ends = new int[count + 2 * PackedInts.LANES];
    int start = readEnds(kernels, from, count, ends);
    boolean[] nulls = nullFlags.width() == 0 ? null : new boolean[count];
    for (int i = 0; nulls != null && i < count; i++) {
      nulls[i] = isNull(from + i);
    }
    byte[] coded = new byte[count == 0 ? 0 : ends[count - 1]];
    copyCodes(start, coded, 0, coded.length);
    return decode(coded, Arrays.copyOf(ends, count), nulls);
  }

  /**
   * Gives where the codes of some rows start, and puts each row's end, counted from there, in an
   * array that has room for 128 more.
   */
  int readEnds(Kernels kernels, int from, int count, int[] ends) {
    int skipped = from % PackedInts.LANES;
    kernels.unpack(rowEnds, from - skipped, skipped + count, ends);
    int start = startOf(from);
    for (int i = 0; i < count; ) {
      int group = (from + i) / GROUP_ROWS;
      int offset = groupStarts.get(group) - start;
      for (int end = Math.min(count, (group + 1) * GROUP_ROWS - from); i < end; i++) {
        ends[i] = ends[skipped + i] + offset;
      }
    }
    checkLength(count == 0 ? 0 : ends[count - 1], count);
    return start;
  }

  private void checkLength(int codeCount, int rows) {
    if (codeCount < 0 || codeCount > MAX_CODES_PER_ROW * rows) {
      throw SqlException.corruptFile(file, "its strings end out of order");
    }
  }

  void copyCodes(int start, byte[] target, int place, int length) {
    try {
      MemorySegment.copy(codes, ValueLayout.JAVA_BYTE, start, target, place, length);
    } catch (RuntimeException failure) {
      throw Structure.blame(file, failure);
    }
  }

  boolean hasNulls() {
    return nullFlags.width() > 0;
  }

  boolean isNull(int row) {
    return nullFlags.get(row) != 0;
  }

  SymbolTable symbols() {
    return symbols;
  }

  @Override
  public ColumnVector seek(int[] rows, int count) {
    int[] ends = new int[count];
    boolean[] nulls = nullFlags.width() == 0 ? null : new boolean[count];
    int[] starts = new int[count];
    int total = 0;
    for (int i = 0, end = 0; i < count; i++) {
      starts[i] = i > 0 && rows[i] == rows[i - 1] + 1 ? end : startOf(rows[i]);
      end = endOf(rows[i]);
      total += end - starts[i];
      ends[i] = total;
      if (nulls != null) {
        nulls[i] = nullFlags.get(rows[i]) != 0;
      }
    }
    checkLength(total, count);
    byte[] coded = new byte[total];
    for (int first = 0, last = 0; first < count; first = ++last) {
      while (last + 1 < count && rows[last + 1] == rows[last] + 1) {
        last++;
      }
      int place = first == 0 ? 0 : ends[first - 1];
      copyCodes(starts[first], coded, place, ends[last] - place);
    }
    return decode(coded, ends, nulls);
  }

  /** {@code ends} comes in as the ends of the codes, and becomes the ends of the strings. */
  private BytesVector decode(byte[] coded, int[] ends, boolean @Nullable [] nulls) {
    int[] starts = new int[ends.length];
    int room =
        Math.min(longest, SymbolTable.MAX_SYMBOL_BYTES * coded.length)
            + SymbolTable.MAX_SYMBOL_BYTES;
    byte[] text =
        new byte[ends.length == 1 ? room : room + (int) (1.05 * expansion * coded.length)];
    for (int i = 0, from = 0, end = 0; i < ends.length; i++) {
      if (text.length - end < room) {
        text = Arrays.copyOf(text, end + end / 2 + room);
      }
      starts[i] = end;
      try {
        end = symbols.decode(coded, from, ends[i], text, end);
      } catch (RuntimeException failure) {
        throw Structure.blame(file, failure);
      }
      from = ends[i];
      ends[i] = end;
    }
    return new BytesVector(text, starts, ends, nulls, ends.length);
  }

  private int startOf(int row) {
    return row == 0 ? 0 : endOf(row - 1);
  }

  private int endOf(int row) {
    return groupStarts.get(row / GROUP_ROWS) + rowEnds.get(row);
  }
}
