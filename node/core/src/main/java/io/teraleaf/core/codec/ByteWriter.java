package io.teraleaf.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;

/** A growing buffer. Fixed-size numbers are little-endian; counts take seven bits a byte. */
public final class ByteWriter {
  private byte[] bytes;
  private int size;

  public ByteWriter() {
    this(256);
  }

  public ByteWriter(int expectedBytes) {
    bytes = new byte[expectedBytes];
  }

  public int size() {
    return size;
  }

  /** The buffer itself, of which the first {@link #size()} bytes count; stale after a write. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Drops all but the first {@code length} bytes. */
  public void truncate(int length) {
    size = length;
  }

  /** Adds room for the caller to fill through {@link #array()}, and gives its offset. */
  public int extend(int length) {
    int offset = size;
    if (length > bytes.length - size) {
      long doubled = Math.min(2L * bytes.length, Integer.MAX_VALUE - 8);
      bytes = Arrays.copyOf(bytes, (int) Math.max(Math.addExact(size, length), doubled));
    }
    size += length;
    return offset;
  }

  public void writeByte(int value) {
    int offset = extend(1);
    bytes[offset] = (byte) value;
  }

  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  /** Writes a constant's position, so the order of its enum is part of the format. */
  @SuppressWarnings("EnumOrdinal")
  public void writeEnum(Enum<?> value) {
    writeByte(value.ordinal());
  }

  public void writeInt(int value) {
    next(Integer.BYTES).putInt(value);
  }

  public void writeLong(long value) {
    next(Long.BYTES).putLong(value);
  }

  /** Writes a number that is not negative and usually small. */
  public void writeCount(int count) {
    writeLongCount(count);
  }

  public void writeLongCount(long count) {
    long rest = count;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      writeByte((int) rest | 0x80);
    }
    writeByte((int) rest);
  }

  public void writeRaw(byte[] source, int from, int length) {
    int offset = extend(length);
    System.arraycopy(source, from, bytes, offset, length);
  }

  public void writeBytes(byte[] value) {
    writeCount(value.length);
    writeRaw(value, 0, value.length);
  }

  public void writeString(String value) {
    writeBytes(value.getBytes(UTF_8));
  }

  public void writeInts(int[] values, int from, int count) {
    next(Math.multiplyExact(count, Integer.BYTES)).asIntBuffer().put(values, from, count);
  }

  public void writeLongs(long[] values, int from, int count) {
    next(Math.multiplyExact(count, Long.BYTES)).asLongBuffer().put(values, from, count);
  }

  public void writeDoubles(double[] values, int from, int count) {
    next(Math.multiplyExact(count, Double.BYTES)).asDoubleBuffer().put(values, from, count);
  }

  public <T> void writeList(Collection<T> items, BiConsumer<ByteWriter, T> writeItem) {
    writeCount(items.size());
    items.forEach(item -> writeItem.accept(this, item));
  }

  private ByteBuffer next(int length) {
    int offset = extend(length);
    return ByteBuffer.wrap(bytes, offset, length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
