package io.teraleaf.client.source;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/**
 * Checks the sizes and counts in a Parquet file's footer and page headers against each other. The
 * library allocates whatever they say.
 */
final class ParquetSizes {
  private static final int TRAILER_BYTES = 8;
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final int MAGIC = 0x31524150;

  /** What zstd makes of one byte at most; the other codecs make far less. */
  private static final long MAX_EXPANSION = 1 << 15;

  // The numbers of the fields, from parquet.thrift.
  private static final int FILE_SCHEMA = 2;
  private static final int FILE_GROUPS = 4;
  private static final int SCHEMA_CHILDREN = 5;
  private static final int GROUP_CHUNKS = 1;
  private static final int GROUP_ROWS = 3;
  private static final int CHUNK_DESCRIPTION = 3;
  private static final int CHUNK_VALUES = 5;
  private static final int CHUNK_STORED_BYTES = 7;
  private static final int CHUNK_DATA_OFFSET = 9;
  private static final int CHUNK_DICTIONARY_OFFSET = 11;
  private static final int PAGE_PLAIN_BYTES = 2;
  private static final int PAGE_STORED_BYTES = 3;
  private static final int PAGE_DATA = 5;
  private static final int PAGE_DICTIONARY = 7;
  private static final int PAGE_DATA_V2 = 8;
  private static final int VALUES = 1;

  private ParquetSizes() {}

  static void check(Path path) throws IOException {
    try (Arena arena = Arena.ofConfined();
        FileChannel channel = FileChannel.open(path)) {
      MemorySegment file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
      long end = file.byteSize() - TRAILER_BYTES;
      // The library has its own words for a file that is cut short or encrypted.
      if (end < 0 || file.get(INT, end + Integer.BYTES) != MAGIC) {
        return;
      }
      try {
        checkFooter(file, new Thrift(file, end - file.get(INT, end)).struct());
      } catch (IOException damage) {
        throw new IOException("it is damaged: " + damage.getMessage(), damage);
      }
    }
  }

  private static void checkFooter(MemorySegment file, Thrift.Struct footer) throws IOException {
    List<Thrift.Struct> schema = footer.structs(FILE_SCHEMA);
    for (Thrift.Struct element : schema) {
      requireAtMost(element.number(SCHEMA_CHILDREN), schema.size(), "number of columns");
    }
    for (Thrift.Struct group : footer.structs(FILE_GROUPS)) {
      List<Thrift.Struct> chunks = group.structs(GROUP_CHUNKS);
      // Each row has at least one value, or a NULL, in every column.
      long mostRows = chunks.isEmpty() ? 0 : Long.MAX_VALUE;
      for (Thrift.Struct chunk : chunks) {
        Thrift.Struct description = chunk.struct(CHUNK_DESCRIPTION);
        checkPages(file, description);
        mostRows = Math.min(mostRows, description.number(CHUNK_VALUES));
      }
      requireAtMost(group.number(GROUP_ROWS), mostRows, "number of rows");
    }
  }

  private static void checkPages(MemorySegment file, Thrift.Struct chunk) throws IOException {
    requireAtMost(chunk.number(CHUNK_STORED_BYTES), file.byteSize(), "size of a column");
    long dictionary = chunk.number(CHUNK_DICTIONARY_OFFSET);
    Thrift pages = new Thrift(file, dictionary > 0 ? dictionary : chunk.number(CHUNK_DATA_OFFSET));
    for (long left = chunk.number(CHUNK_VALUES); left > 0; ) {
      Thrift.Struct page = pages.struct();
      long stored = pages.skip(page.number(PAGE_STORED_BYTES));
      long plain = page.number(PAGE_PLAIN_BYTES);
      requireAtMost(plain, stored * MAX_EXPANSION, "size of a page");
      requireAtMost(page.struct(PAGE_DICTIONARY).number(VALUES), plain, "size of a dictionary");
      for (int kind : List.of(PAGE_DATA, PAGE_DATA_V2)) {
        long values = page.struct(kind).number(VALUES);
        requireAtMost(values, left, "number of values in a page");
        left -= values;
      }
    }
  }

  private static void requireAtMost(long value, long limit, String what) throws IOException {
    if (value < 0 || value > limit) {
      throw new IOException("%d is impossible as the %s".formatted(value, what));
    }
  }
}
