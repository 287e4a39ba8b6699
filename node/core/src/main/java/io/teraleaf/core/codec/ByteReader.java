package io.teraleaf.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Reads what a {@link ByteWriter} wrote. Bytes that end early fail with {@link
 * IllegalArgumentException} before anything is allocated for them.
 */
public final class ByteReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  public ByteReader(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public ByteReader(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.position = from;
    this.end = to;
  }

  public byte[] array() {
    return bytes;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes over bytes and gives their offset in {@link #array()}. */
  public int skip(long length) {
    if (length < 0 || length > remaining()) {
      throw new IllegalArgumentException("needed " + length + " bytes, found " + remaining());
    }
    int offset = position;
    position += (int) length;
    return offset;
  }

  /** One byte, from 0 to 255. */
  public int readByte() {
    return bytes[skip(1)] & 0xFF;
  }

  public boolean readBoolean() {
    return readByte() != 0;
  }

  public <E extends Enum<E>> E readEnum(Class<E> type) {
    E[] constants = requireNonNull(type.getEnumConstants());
    int position = readByte();
    if (position >= constants.length) {
      throw new IllegalArgumentException("unknown " + type.getSimpleName() + " " + position);
    }
    return constants[position];
  }

  public int readInt() {
    return next(Integer.BYTES).getInt();
  }

  public long readLong() {
    return next(Long.BYTES).getLong();
  }

  public long readLongCount() {
    long count = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int part = readByte();
      count |= (long) (part & 0x7F) << shift;
      if (part < 0x80) {
        return count;
      }
    }
    throw new IllegalArgumentException("a count has more than 64 bits");
  }

  public int readCount() {
    long count = readLongCount();
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("a count of " + count + " is too large");
    }
    return (int) count;
  }

  public byte[] readBytes() {
    int length = readCount();
    int offset = skip(length);
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  public String readString() {
    return new String(readBytes(), UTF_8);
  }

  public long[] readLongs(int count) {
    ByteBuffer source = next((long) count * Long.BYTES);
    long[] values = new long[count];
    source.asLongBuffer().get(values);
    return values;
  }

  public double[] readDoubles(int count) {
    ByteBuffer source = next((long) count * Double.BYTES);
    double[] values = new double[count];
    source.asDoubleBuffer().get(values);
    return values;
  }

  public <T> List<T> readList(Function<ByteReader, T> readItem) {
    int count = readCount();
    List<T> items = new ArrayList<>(Math.min(count, remaining()));
    for (int i = 0; i < count; i++) {
      items.add(readItem.apply(this));
    }
    return List.copyOf(items);
  }

  private ByteBuffer next(long length) {
    return ByteBuffer.wrap(bytes, skip(length), (int) length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
