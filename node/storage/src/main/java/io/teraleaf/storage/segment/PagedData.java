package io.teraleaf.storage.segment;

import io.airlift.compress.v3.lz4.Lz4JavaCompressor;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.PackedInts;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Values in pages small enough that a seek decompresses little else.
 *
 * <pre>
 * fields = G, a part with the pages, packed row ends, packed byte ends, packed plain sizes
 * page   = a vector, compressed with LZ4 unless its stored size equals its plain size
 * </pre>
 */
public final class PagedData implements ColumnData {
  static final int TAG = 'G';

  private static final int MAX_PAGE_ROWS = 256;
  private static final int TARGET_PAGE_BYTES = 8 << 10;

  /** No byte of LZ4 stands for more. */
  private static final long MAX_EXPANSION = 255;

  private final Path file;
  private final Layout layout;
  private final MemorySegment pages;
  private final PackedInts rowEnds;
  private final PackedInts byteEnds;
  private final PackedInts plainSizes;

  PagedData(Chunks.Reader in, Layout layout, int rowCount) {
    this.layout = layout;
    file = in.file;
    pages = in.part();
    rowEnds = in.packed();
    byteEnds = in.packed(rowEnds.count());
    plainSizes = in.packed(rowEnds.count());
    Structure.requireEnds(rowEnds, rowCount);
  }

  static void write(Chunks.Writer out, ColumnVector column) {
    out.fields().writeByte(TAG);
    IntStream.Builder ends = IntStream.builder();
    for (int end = 0; end < column.size(); ) {
      end = pageEnd(column, end);
      ends.add(end);
    }
    int[] rowEnds = ends.build().toArray();
    int[] byteEnds = new int[rowEnds.length];
    int[] plainSizes = new int[rowEnds.length];
    out.part(part -> {
      int start = part.size();
      Lz4JavaCompressor compressor = new Lz4JavaCompressor();
      ByteWriter plain = new ByteWriter(2 * TARGET_PAGE_BYTES);
      for (int page = 0; page < rowEnds.length; page++) {
        int from = page == 0 ? 0 : rowEnds[page - 1];
        plain.truncate(0);
        VectorCodec.writeVector(plain, column.slice(from, rowEnds[page] - from));
        compress(compressor, plain, part);
        plainSizes[page] = plain.size();
        byteEnds[page] = part.size() - start;
      }
    });
    for (int[] numbers : List.of(rowEnds, byteEnds, plainSizes)) {
      out.packed(numbers, numbers.length, Integer.SIZE);
    }
  }

  /** The bytes that one page of these values would take. */
  static int storedSize(ColumnVector page) {
    ByteWriter plain = new ByteWriter();
    ByteWriter stored = new ByteWriter();
    VectorCodec.writeVector(plain, page);
    compress(new Lz4JavaCompressor(), plain, stored);
    return stored.size();
  }

  static int pageEnd(ColumnVector column, int from) {
    int limit = Math.min(column.size(), from + MAX_PAGE_ROWS);
    if (!(column instanceof BytesVector strings)) {
      return limit;
    }
    int end = from;
    for (long bytes = 0; end < limit && bytes < TARGET_PAGE_BYTES; end++) {
      bytes += strings.length(end);
    }
    return end;
  }

  private static void compress(Lz4JavaCompressor compressor, ByteWriter plain, ByteWriter out) {
    int room = compressor.maxCompressedLength(plain.size());
    int offset = out.extend(room);
    int size = compressor.compress(plain.array(), 0, plain.size(), out.array(), offset, room);
    // A small saving does not pay for decompressing on every scan.
    boolean worthwhile = size < plain.size() - plain.size() / 8;
    out.truncate(worthwhile ? offset + size : offset);
    if (!worthwhile) {
      out.writeRaw(plain.array(), 0, plain.size());
    }
  }

  @Override
  public Encoding encoding() {
    return Encoding.PAGED;
  }

  @Override
  public ColumnVector read(Kernels kernels, int from, int count) {
    VectorBuilder values = new VectorBuilder(layout, count);
    for (int page = Ends.indexOf(rowEnds, from); values.size() < count; page++) {
      int row = from + values.size();
      int rows = Math.min(count - values.size(), rowEnds.get(page) - row);
      values.appendRange(decode(page), row - Ends.startOf(rowEnds, page), rows);
    }
    return values.build();
  }

  @Override
  public Value get(int row) {
    return seek(new int[] {row}, 1).get(0);
  }

  @Override
  public ColumnVector seek(int[] rows, int count) {
    VectorBuilder values = new VectorBuilder(layout, count);
    for (int i = 0; i < count; ) {
      int page = Ends.indexOf(rowEnds, rows[i]);
      ColumnVector decoded = decode(page);
      int first = Ends.startOf(rowEnds, page);
      for (; i < count && rows[i] - first < decoded.size(); i++) {
        values.append(decoded, rows[i] - first);
      }
    }
    return values.build();
  }

  /** How many of these rows lie in pages of about {@code maxBytes} in all; at least one. */
  public int rowsWithin(int from, int count, int maxBytes) {
    int end = from;
    long bytes = 0;
    for (int page = Ends.indexOf(rowEnds, from); end < from + count && bytes < maxBytes; page++) {
      bytes += plainSizes.get(page);
      end = rowEnds.get(page);
    }
    return Math.min(count, end - from);
  }

  private ColumnVector decode(int page) {
    try {
      ColumnVector values = unpack(page);
      Structure.requireVector(values, layout, rowEnds.get(page) - Ends.startOf(rowEnds, page));
      return values;
    } catch (RuntimeException failure) {
      throw Structure.blame(file, failure);
    }
  }

  private ColumnVector unpack(int page) {
    int start = Ends.startOf(byteEnds, page);
    ByteReader stored = Chunks.copy(pages, start, (long) byteEnds.get(page) - start);
    if (stored.remaining() == plainSizes.get(page)) {
      return VectorCodec.readVector(stored);
    }
    Structure.require(
        plainSizes.get(page) > 0 && plainSizes.get(page) <= MAX_EXPANSION * stored.remaining(),
        "a page cannot be as large as it says");
    byte[] plain = new byte[plainSizes.get(page)];
    new Lz4JavaDecompressor()
        .decompress(stored.array(), 0, stored.remaining(), plain, 0, plain.length);
    return VectorCodec.readVector(new ByteReader(plain));
  }
}
