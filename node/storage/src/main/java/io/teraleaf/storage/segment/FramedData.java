package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.PackedInts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Integers in frames of {@value #FRAME_ROWS} rows, each value being its frame's base plus a packed
 * multiple of the column's factor.
 *
 * <pre>
 * fields = F, factor, packed NULL flags, a part with the frames, a part with their directory
 * frame  = the low 32 bits of each multiple, packed, then the bits above those, packed
 * entry  = base (8 bytes), offset of the frame (4), width (4)
 * </pre>
 */
public final class FramedData implements ColumnData {
  static final int TAG = 'F';

  private static final int FRAME_ROWS = PackedInts.BLOCK;
  private static final int ENTRY_BYTES = 16;
  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  /** With fewer rows, finding each alone costs less than opening their frames. */
  private static final int MIN_GATHERED_ROWS = 8;

  /** The widest multiples that can be treated as codes. */
  private static final int MAX_CODE_WIDTH = 30;

  private record Frame(long base, PackedInts low, PackedInts high) {}

  /** The smallest value of each frame and the bits that its multiples need. */
  record Shape(long[] bases, int[] widths) {
    static Shape of(LongVector column, long factor) {
      int frames = Math.ceilDiv(column.size(), FRAME_ROWS);
      Shape shape = new Shape(new long[frames], new int[frames]);
      for (int frame = 0; frame < frames; frame++) {
        int from = frame * FRAME_ROWS;
        LongBounds bounds = LongBounds.of(column, from, Math.min(column.size(), from + FRAME_ROWS));
        shape.bases[frame] = bounds.min();
        shape.widths[frame] = PackedInts.widthOf(Long.divideUnsigned(bounds.span(), factor));
      }
      return shape;
    }

    double bitsPerRow() {
      return Arrays.stream(widths).average().orElse(0);
    }
  }

  private final Layout layout;
  private final int rowCount;
  private final long factor;
  private final PackedInts nullFlags;
  private final MemorySegment frames;
  private final MemorySegment directory;

  FramedData(Chunks.Reader in, Layout layout, int rowCount) {
    this.layout = layout;
    this.rowCount = rowCount;
    factor = in.fields().readLong();
    nullFlags = in.packed(rowCount);
    frames = in.part();
    directory = in.part();
    Structure.require(
        factor > 0 && (layout == Layout.LONG || layout == Layout.WIDE),
        "its frames hold no integers");
    for (int index = 0; index * FRAME_ROWS < rowCount; index++) {
      Frame frame = frame(index);
      PackedInts high = frame.high;
      Structure.require(
          frame.low.width() >= 0
              && high.width() <= Integer.SIZE
              && PackedInts.sizeBytes(high.count(), high.width()) <= high.memory().byteSize(),
          "a frame does not fit its place");
    }
  }

  static void write(Chunks.Writer out, LongVector column, long factor, Shape shape) {
    out.fields().writeByte(TAG);
    out.fields().writeLong(factor);
    out.nullFlags(column);
    ByteWriter entries = new ByteWriter();
    out.part(part -> writeFrames(part, entries, column, factor, shape));
    out.part(part -> part.writeRaw(entries.array(), 0, entries.size()));
  }

  private static void writeFrames(
      ByteWriter out, ByteWriter entries, LongVector column, long factor, Shape shape) {
    int start = out.size();
    long[] values = column.values();
    int[] low = new int[FRAME_ROWS];
    int[] high = new int[FRAME_ROWS];
    for (int frame = 0; frame < shape.bases.length; frame++) {
      long base = shape.bases[frame];
      int width = shape.widths[frame];
      entries.writeLong(base);
      entries.writeInt(out.size() - start);
      entries.writeInt(width);
      int from = frame * FRAME_ROWS;
      int rows = Math.min(FRAME_ROWS, column.size() - from);
      for (int i = 0; i < rows; i++) {
        long distance = column.isNull(from + i) ? 0 : values[from + i] - base;
        long multiple = factor == 1 ? distance : distance / factor;
        low[i] = (int) multiple;
        high[i] = (int) (multiple >>> Integer.SIZE);
      }
      int lowWidth = Math.min(width, Integer.SIZE);
      for (int[] words :
          List.of(
              PackedInts.pack(low, rows, lowWidth),
              PackedInts.pack(high, rows, width - lowWidth))) {
        out.writeInts(words, 0, words.length);
      }
    }
  }

  @Override
  public Encoding encoding() {
    return Encoding.INTEGER_FRAMES;
  }

  @Override
  public ColumnVector read(Kernels kernels, int from, int count) {
    long[] values = new long[count];
    boolean[] nulls = nullFlags.width() == 0 ? null : new boolean[count];
    int[] bits = new int[FRAME_ROWS];
    for (int done = 0; done < count; ) {
      Frame frame = frame((from + done) / FRAME_ROWS);
      int skipped = (from + done) % FRAME_ROWS;
      int rows = Math.min(count - done, FRAME_ROWS - skipped);
      kernels.unpack(frame.low, 0, skipped + rows, bits);
      for (int i = 0; i < rows; i++) {
        values[done + i] = frame.base + Integer.toUnsignedLong(bits[skipped + i]) * factor;
      }
      if (frame.high.width() > 0) {
        kernels.unpack(frame.high, 0, skipped + rows, bits);
        for (int i = 0; i < rows; i++) {
          values[done + i] += ((long) bits[skipped + i] << Integer.SIZE) * factor;
        }
      }
      if (nulls != null) {
        kernels.unpack(nullFlags, from + done - skipped, skipped + rows, bits);
        for (int i = 0; i < rows; i++) {
          nulls[done + i] = bits[skipped + i] != 0;
        }
      }
      done += rows;
    }
    return vector(values, nulls);
  }

  @Override
  public ColumnVector seek(int[] rows, int count) {
    long[] values = new long[count];
    boolean[] nulls = nullFlags.width() == 0 ? null : new boolean[count];
    int[] bits = count < MIN_GATHERED_ROWS ? null : new int[count];
    for (int from = 0, to = 0; from < count; from = to) {
      int index = rows[from] / FRAME_ROWS;
      while (to < count && rows[to] < (index + 1) * FRAME_ROWS) {
        to++;
      }
      Frame frame = bits == null || to - from < MIN_GATHERED_ROWS ? null : frame(index);
      if (bits != null && frame != null && frame.high.width() == 0) {
        frame.low.gather(rows, from, to, index * FRAME_ROWS, bits);
        for (int i = from; i < to; i++) {
          values[i] = frame.base + Integer.toUnsignedLong(bits[i]) * factor;
        }
      } else {
        for (int i = from; i < to; i++) {
          values[i] = longAt(rows[i]);
        }
      }
    }
    for (int i = 0; nulls != null && i < count; i++) {
      nulls[i] = nullFlags.get(rows[i]) != 0;
    }
    return vector(values, nulls);
  }

  /** A frame's multiples as codes, and what they mean. */
  public record Codes(PackedInts packed, CodeBook.Progression book) {}

  /** The frame that holds this row; null if it is too wide, or the column has NULLs. */
  public @Nullable Codes asCodes(int row) {
    Frame frame = frame(row / FRAME_ROWS);
    int width = frame.low.width();
    return width > MAX_CODE_WIDTH || nullFlags.width() > 0
        ? null
        : new Codes(
            frame.low, new CodeBook.Progression(frame.base, factor, 1 << width, false, layout));
  }

  @Override
  public Value get(int row) {
    if (nullFlags.get(row) != 0) {
      return Value.NULL;
    }
    return layout == Layout.WIDE
        ? Value.of(BigInteger.valueOf(longAt(row)))
        : Value.of(longAt(row));
  }

  private long longAt(int row) {
    int index = row / FRAME_ROWS;
    long entry = (long) index * ENTRY_BYTES;
    long placeAndWidth = directory.get(LONG, entry + Long.BYTES);
    int offset = (int) placeAndWidth;
    int width = (int) (placeAndWidth >>> Integer.SIZE);
    long multiple =
        Integer.toUnsignedLong(
            PackedInts.get(frames, offset, Math.min(width, Integer.SIZE), row % FRAME_ROWS));
    if (width > Integer.SIZE) {
      int lowBytes =
          PackedInts.sizeBytes(Math.min(FRAME_ROWS, rowCount - index * FRAME_ROWS), Integer.SIZE);
      multiple |=
          (long)
                  PackedInts.get(
                      frames, (long) offset + lowBytes, width - Integer.SIZE, row % FRAME_ROWS)
              << Integer.SIZE;
    }
    return directory.get(LONG, entry) + multiple * factor;
  }

  /** False if the frame that holds this row has no value from {@code low} to {@code high}. */
  public boolean mayHold(int row, long low, long high) {
    Frame frame = frame(row / FRAME_ROWS);
    int width = frame.low.width() + frame.high.width();
    return frame.base <= high
        && (frame.base >= low
            || PackedInts.widthOf(Long.divideUnsigned(low - frame.base, factor)) <= width);
  }

  private ColumnVector vector(long[] values, boolean @Nullable [] nulls) {
    LongVector longs = new LongVector(values, nulls, values.length);
    return layout == Layout.WIDE ? WideVector.widen(longs) : longs;
  }

  private Frame frame(int index) {
    long entry = (long) index * ENTRY_BYTES;
    long placeAndWidth = directory.get(LONG, entry + Long.BYTES);
    int offset = (int) placeAndWidth;
    int width = (int) (placeAndWidth >>> Integer.SIZE);
    int rows = Math.min(FRAME_ROWS, rowCount - index * FRAME_ROWS);
    int lowWidth = Math.min(width, Integer.SIZE);
    return new Frame(
        directory.get(LONG, entry),
        new PackedInts(frames.asSlice(offset), lowWidth, rows),
        new PackedInts(
            frames.asSlice((long) offset + PackedInts.sizeBytes(rows, lowWidth)),
            width - lowWidth,
            rows));
  }
}
