package io.teraleaf.core.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values of {@link Layout#BYTES}: row {@code i} is {@code data[starts[i], ends[i])}. Ranges may
 * overlap, repeat and leave gaps, so a vector can be a view of a dictionary or of a file's bytes. A
 * NULL's range is valid too.
 */
public record BytesVector(
    byte[] data, int[] starts, int[] ends, boolean @Nullable [] nulls, int size)
    implements ColumnVector {
  /** The rows of all parts. Each array of bytes is copied whole, but once however many share it. */
  public static BytesVector concat(List<BytesVector> parts, int rows) {
    IdentityHashMap<byte[], Integer> offsets = new IdentityHashMap<>();
    int length = 0;
    for (BytesVector part : parts) {
      if (offsets.putIfAbsent(part.data, length) == null) {
        length = Math.addExact(length, part.data.length);
      }
    }
    byte[] data = new byte[length];
    offsets.forEach((bytes, offset) -> System.arraycopy(bytes, 0, data, offset, bytes.length));
    int[] starts = new int[rows];
    int[] ends = new int[rows];
    boolean[] nulls =
        parts.stream().anyMatch(part -> part.nulls != null) ? new boolean[rows] : null;
    int first = 0;
    for (BytesVector part : parts) {
      int offset = requireNonNull(offsets.get(part.data));
      for (int row = 0; row < part.size; row++) {
        starts[first + row] = part.starts[row] + offset;
        ends[first + row] = part.ends[row] + offset;
      }
      if (nulls != null && part.nulls != null) {
        System.arraycopy(part.nulls, 0, nulls, first, part.size);
      }
      first += part.size;
    }
    return new BytesVector(data, starts, ends, nulls, rows);
  }

  public int length(int row) {
    return ends[row] - starts[row];
  }

  public byte[] bytes(int row) {
    return Arrays.copyOfRange(data, starts[row], ends[row]);
  }

  public String text(int row) {
    return new String(data, starts[row], length(row), UTF_8);
  }

  /** Orders two values that are not NULL. */
  public int compare(int row, BytesVector other, int otherRow, Collation collation) {
    return collation.compare(
        data, starts[row], ends[row], other.data, other.starts[otherRow], other.ends[otherRow]);
  }

  @Override
  public Layout layout() {
    return Layout.BYTES;
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.of(bytes(row));
  }

  @Override
  public BytesVector gather(int[] rows, int count) {
    int[] gatheredStarts = new int[count];
    int[] gatheredEnds = new int[count];
    for (int i = 0; i < count; i++) {
      gatheredStarts[i] = starts[rows[i]];
      gatheredEnds[i] = ends[rows[i]];
    }
    return new BytesVector(
        data, gatheredStarts, gatheredEnds, NullFlags.gather(nulls, rows, count), count);
  }

  @Override
  public BytesVector slice(int from, int count) {
    return new BytesVector(
        data,
        Arrays.copyOfRange(starts, from, from + count),
        Arrays.copyOfRange(ends, from, from + count),
        NullFlags.slice(nulls, from, count),
        count);
  }

  @Override
  public long sizeBytes() {
    long bytes = (long) size * 2 * Integer.BYTES + NullFlags.sizeBytes(nulls, size);
    for (int row = 0; row < size; row++) {
      bytes += length(row);
    }
    return bytes;
  }
}
