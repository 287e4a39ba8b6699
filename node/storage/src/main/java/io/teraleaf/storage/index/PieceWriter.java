package io.teraleaf.storage.index;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.kernels.PackedInts;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Builds the file that {@link IndexPiece} describes. */
final class PieceWriter {
  private static final int ROWS_PER_BUCKET = 8;

  private record Content(int[] bucketEnds, int[] entries, int entryBits, int distinctKeys) {}

  private PieceWriter() {}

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
    long[] hashes = RowHashes.of(keys, types);
    Content content =
        switch (kind) {
          case HASH -> byHash(keys, hashes);
          case ORDERED -> inOrder(types, keys, hashes);
          case FILTER_ONLY -> new Content(new int[0], new int[0], 0, keys.size());
        };
    if (!cover.isAll()) {
      content = placed(content, cover);
    }
    long[] filter = BloomFilter.build(hashes, content.distinctKeys);

    ByteWriter fields = new ByteWriter();
    fields.writeRaw(identity, 0, identity.length);
    fields.writeEnum(kind);
    fields.writeBytes(cover.toBytes());
    fields.writeCount(filter.length);
    fields.writeCount(content.bucketEnds.length);
    fields.writeCount(content.entries.length);
    fields.writeByte(content.entryBits);

    int[] ends = PackedInts.pack(content.bucketEnds, content.bucketEnds.length, Integer.SIZE);
    int[] entries = PackedInts.pack(content.entries, content.entries.length, content.entryBits);
    ByteWriter out =
        new ByteWriter(
            fields.size()
                + 2 * IndexPiece.ALIGNMENT
                + Long.BYTES * filter.length
                + Integer.BYTES * (ends.length + entries.length));
    IndexPiece.FORMAT.writeHeader(out);
    out.writeInt(fields.size());
    out.writeRaw(fields.array(), 0, fields.size());
    out.extend(-out.size() & (IndexPiece.ALIGNMENT - 1));
    out.writeLongs(filter, 0, filter.length);
    out.writeInts(ends, 0, ends.length);
    out.writeInts(entries, 0, entries.length);
    out.writeInt(FileFormat.checksum(out.array(), 0, out.size()));
    try (Disk.Output file = disk.create(path)) {
      file.append(out.array(), 0, out.size());
    }
    return out.size();
  }

  /** Turns places among the covered rows into positions in the segment. */
  private static Content placed(Content content, Cover cover) {
    int[] positions = cover.positions();
    int[] entries = content.entries;
    for (int place = 0; place < entries.length; place++) {
      int entry = entries[place];
      entries[place] =
          (entry & ~IndexPiece.POSITION_MASK) | positions[entry & IndexPiece.POSITION_MASK];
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

  private static Content inOrder(List<SqlType> types, Batch keys, long[] hashes) {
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
        estimateDistinct(entries, hashes));
  }

  /** Samples neighbours in key order, and errs on the high side. */
  private static int estimateDistinct(int[] order, long[] hashes) {
    int stride = order.length / 4096 + 1;
    int changes = 4;
    for (int start = 1; start < order.length; start += stride) {
      // Varying the offset keeps keys that repeat evenly from escaping every sample.
      int place = Math.min(order.length - 1, start + BloomFilter.slot(Hashes.mix(start), stride));
      changes += hashes[order[place]] == hashes[order[place - 1]] ? 0 : 1;
    }
    return Math.min(order.length, changes * stride);
  }
}
