package io.teraleaf.storage.index;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.kernels.PackedInts;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** Builds the file that {@link IndexPiece} describes. */
final class PieceWriter {
  private static final int ROWS_PER_BUCKET = 8;

  /** Keys are hashed and numbers packed this many at a time, so that the copies stay cached. */
  private static final int BLOCK = 8 * PackedInts.BLOCK;

  private static final int WRITE_BYTES = 256 << 10;

  private record Content(int[] bucketEnds, int[] entries, int entryBits, int distinctKeys) {}

  private final Disk.Output file;
  private final ByteWriter unwritten = new ByteWriter();
  private final CRC32C checksum = new CRC32C();

  private PieceWriter(Disk.Output file) {
    this.file = file;
  }

  /**
   * Gives the file's size. It is not synced: a piece that a crash tears is built again.
   *
   * @param keys those of the covered rows
   */
  static long write(
      Disk disk,
      Path path,
      byte[] identity,
      IndexPiece.Kind kind,
      List<SqlType> types,
      Cover cover,
      Batch keys) {
    Content content =
        switch (kind) {
          case HASH -> byHash(keys, RowHashes.of(keys, types));
          case ORDERED -> inOrder(types, keys);
          case FILTER_ONLY -> new Content(new int[0], new int[0], 0, keys.size());
        };
    if (!cover.isAll()) {
      content = placed(content, cover);
    }
    long[] filter = new long[BloomFilter.wordsFor(content.distinctKeys)];
    for (int from = 0; from < keys.size(); from += BLOCK) {
      Batch block = keys.slice(from, Math.min(BLOCK, keys.size() - from));
      BloomFilter.addAll(filter, RowHashes.of(block, types));
    }
    ByteWriter fields = new ByteWriter();
    fields.writeRaw(identity, 0, identity.length);
    fields.writeEnum(kind);
    fields.writeBytes(cover.toBytes());
    fields.writeCount(filter.length);
    fields.writeCount(content.bucketEnds.length);
    fields.writeCount(content.entries.length);
    fields.writeByte(content.entryBits);

    try (Disk.Output file = disk.create(path)) {
      new PieceWriter(file).write(fields, filter, content);
      return file.size();
    }
  }

  private void write(ByteWriter fields, long[] filter, Content content) {
    IndexPiece.FORMAT.writeHeader(unwritten);
    unwritten.writeInt(fields.size());
    unwritten.writeRaw(fields.array(), 0, fields.size());
    unwritten.extend(-unwritten.size() & (IndexPiece.ALIGNMENT - 1));
    for (int from = 0; from < filter.length; from += BLOCK) {
      unwritten.writeLongs(filter, from, Math.min(BLOCK, filter.length - from));
      appendIfDue();
    }
    writePacked(content.bucketEnds, Integer.SIZE);
    writePacked(content.entries, content.entryBits);
    checksum.update(unwritten.array(), 0, unwritten.size());
    unwritten.writeInt((int) checksum.getValue());
    file.append(unwritten.array(), 0, unwritten.size());
  }

  private void writePacked(int[] values, int width) {
    int[] block = new int[Math.min(BLOCK, values.length)];
    for (int from = 0; from < values.length; from += BLOCK) {
      int count = Math.min(BLOCK, values.length - from);
      System.arraycopy(values, from, block, 0, count);
      int[] words = PackedInts.pack(block, count, width);
      unwritten.writeInts(words, 0, words.length);
      appendIfDue();
    }
  }

  private void appendIfDue() {
    int rest = unwritten.size() - WRITE_BYTES;
    if (rest >= 0) {
      checksum.update(unwritten.array(), 0, WRITE_BYTES);
      file.append(unwritten.array(), 0, WRITE_BYTES);
      System.arraycopy(unwritten.array(), WRITE_BYTES, unwritten.array(), 0, rest);
      unwritten.truncate(rest);
    }
  }

  /** Turns places among the covered rows into positions in the segment. */
  private static Content placed(Content content, Cover cover) {
    int[] entries = content.entries;
    SortedKeys.Span extent = cover.extent();
    if (extent.size() == cover.count()) {
      for (int place = 0; place < entries.length; place++) {
        entries[place] += extent.from();
      }
    } else {
      int[] positions = cover.positions();
      for (int place = 0; place < entries.length; place++) {
        int entry = entries[place];
        entries[place] =
            (entry & ~IndexPiece.POSITION_MASK) | positions[entry & IndexPiece.POSITION_MASK];
      }
    }
    int bits = Math.max(content.entryBits, PackedInts.widthOf(cover.size() - 1L));
    return new Content(content.bucketEnds, entries, bits, content.distinctKeys);
  }

  /** A counting sort by bucket, which leaves the positions of each ascending. */
  private static Content byHash(Batch keys, long[] hashes) {
    boolean nullable = keys.columns().stream().anyMatch(column -> column.nulls() != null);
    int[] next = new int[hashes.length / ROWS_PER_BUCKET + 1];
    for (int row = 0; row < hashes.length; row++) {
      if (!nullable || !keys.hasNull(row)) {
        next[BloomFilter.slot(hashes[row], next.length)]++;
      }
    }
    int total = 0;
    int used = 0;
    for (int bucket = 0; bucket < next.length; bucket++) {
      int count = next[bucket];
      next[bucket] = total;
      total += count;
      used += Math.min(count, 1);
    }
    int[] entries = new int[total];
    for (int row = 0; row < hashes.length; row++) {
      if (!nullable || !keys.hasNull(row)) {
        entries[next[BloomFilter.slot(hashes[row], next.length)]++] =
            IndexPiece.tag(hashes[row]) | row;
      }
    }
    // While most buckets are empty, few hold two keys.
    return new Content(next, entries, Integer.SIZE, used < next.length / 2 ? 2 * used : total);
  }

  private static Content inOrder(List<SqlType> types, Batch keys) {
    int[] order = SortedRuns.order(types, keys);
    int nulls = 0;
    while (nulls < order.length && keys.column(0).isNull(order[nulls])) {
      nulls++;
    }
    int[] entries = nulls == 0 ? order : Arrays.copyOfRange(order, nulls, order.length);
    return new Content(
        new int[0],
        entries,
        PackedInts.widthOf(keys.size() - 1L),
        estimateDistinct(types, keys, entries));
  }

  /** Samples neighbours in key order, and errs on the high side. */
  private static int estimateDistinct(List<SqlType> types, Batch keys, int[] order) {
    int stride = order.length / 4096 + 1;
    int changes = 4;
    for (int start = 1; start < order.length; start += stride) {
      // Varying the offset keeps keys that repeat evenly from escaping every sample.
      int place = Math.min(order.length - 1, start + BloomFilter.slot(Hashes.mix(start), stride));
      changes +=
          KeyComparison.compare(types, keys, order[place], keys, order[place - 1]) == 0 ? 0 : 1;
    }
    return Math.min(order.length, changes * stride);
  }
}
