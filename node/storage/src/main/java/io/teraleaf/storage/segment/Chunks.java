package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.PackedInts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * The frame of a column's bytes: parts that are used in place, each at a multiple of 64, then the
 * fields that describe them, then the length of those fields.
 */
final class Chunks {
  static final int ALIGNMENT = 64;

  private Chunks() {}

  static ByteReader copy(MemorySegment memory, long offset, long length) {
    return new ByteReader(memory.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE));
  }

  static int checksum(MemorySegment memory) {
    CRC32C crc = new CRC32C();
    crc.update(memory.asByteBuffer());
    return (int) crc.getValue();
  }

  static void pad(ByteWriter out) {
    int padding = -out.size() & (ALIGNMENT - 1);
    out.writeRaw(new byte[padding], 0, padding);
  }

  static final class Writer {
    private final ByteWriter parts;
    private final ByteWriter fields = new ByteWriter();

    /** Writes into an empty buffer. */
    Writer(ByteWriter out) {
      parts = out;
    }

    ByteWriter fields() {
      return fields;
    }

    void part(Consumer<ByteWriter> content) {
      int start = parts.size();
      content.accept(parts);
      fields.writeCount(parts.size() - start);
      pad(parts);
    }

    void packed(int[] values, int count, int width) {
      fields.writeByte(width);
      fields.writeCount(count);
      int[] words = PackedInts.pack(values, count, width);
      part(out -> out.writeInts(words, 0, words.length));
    }

    /** One bit a row, or none at all for a vector without NULLs. */
    void nullFlags(ColumnVector column) {
      int[] flags = new int[column.nulls() == null ? 0 : column.size()];
      Arrays.setAll(flags, row -> column.isNull(row) ? 1 : 0);
      packed(flags, column.size(), column.nulls() == null ? 0 : 1);
    }

    void finish() {
      parts.writeRaw(fields.array(), 0, fields.size());
      parts.writeInt(fields.size());
    }
  }

  static final class Reader {
    /** For errors. */
    final Path file;

    private final MemorySegment chunk;
    private final ByteReader fields;
    private long offset;

    Reader(Path file, MemorySegment chunk) {
      this.file = file;
      this.chunk = chunk;
      long end = chunk.byteSize() - Integer.BYTES;
      int length = copy(chunk, end, Integer.BYTES).readInt();
      fields = copy(chunk, end - length, length);
    }

    ByteReader fields() {
      return fields;
    }

    MemorySegment part() {
      MemorySegment part = chunk.asSlice(offset, fields.readCount());
      offset += (part.byteSize() + ALIGNMENT - 1) & -ALIGNMENT;
      return part;
    }

    PackedInts packed() {
      int width = fields.readByte();
      int count = fields.readCount();
      MemorySegment part = part();
      Structure.require(
          width <= Integer.SIZE
              && count <= Segment.MAX_ROWS
              && PackedInts.sizeBytes(count, width) <= part.byteSize(),
          "packed numbers do not fit their place");
      return new PackedInts(part, width, count);
    }

    PackedInts packed(int count) {
      PackedInts packed = packed();
      Structure.require(packed.count() == count, "it has too many or too few packed numbers");
      return packed;
    }
  }
}
