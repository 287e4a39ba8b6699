package io.teraleaf.cluster.backup.format;

import io.airlift.compress.v3.lz4.Lz4JavaCompressor;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The files of rows that were in memory, and of a segment's deleted rows.
 *
 * <pre>
 * file    = size of the plain bytes, those bytes as one LZ4 block
 * rows    = batches, one after another
 * deleted = words (8 each), with a bit for each row of the segment
 * </pre>
 */
public final class PackedFiles {
  private static final FileFormat ROWS = FileFormat.of("file of rows", "TLBR", 1);
  private static final FileFormat DELETED = FileFormat.of("file of deleted rows", "TLBD", 1);

  private PackedFiles() {}

  /** Takes what {@link VectorCodec#writeBatch} has written. */
  public static byte[] encodeRows(ByteWriter batches) {
    return pack(ROWS, batches);
  }

  public static List<Batch> decodeRows(Path file, byte[] bytes, MemoryBudget memory) {
    ByteReader in = unpack(ROWS, file, bytes, memory);
    List<Batch> batches = new ArrayList<>();
    while (in.remaining() > 0) {
      batches.add(VectorCodec.readBatch(in));
    }
    return batches;
  }

  public static byte[] encodeDeleted(long[] words) {
    ByteWriter plain = new ByteWriter(words.length * Long.BYTES);
    plain.writeLongs(words, 0, words.length);
    return pack(DELETED, plain);
  }

  public static long[] decodeDeleted(Path file, byte[] bytes, MemoryBudget memory) {
    ByteReader in = unpack(DELETED, file, bytes, memory);
    return in.readLongs(in.remaining() / Long.BYTES);
  }

  private static byte[] pack(FileFormat format, ByteWriter plain) {
    return format.encode(out -> {
      Lz4JavaCompressor compressor = new Lz4JavaCompressor();
      out.writeCount(plain.size());
      int room = compressor.maxCompressedLength(plain.size());
      int from = out.extend(room);
      out.truncate(
          from + compressor.compress(plain.array(), 0, plain.size(), out.array(), from, room));
    });
  }

  private static ByteReader unpack(
      FileFormat format, Path file, byte[] bytes, MemoryBudget memory) {
    ByteReader in = format.decode(file, bytes);
    int size = in.readCount();
    // The plain bytes, and what is read from them.
    memory.reserve(2L * size);
    byte[] plain = new byte[size];
    int length = in.remaining();
    return new ByteReader(
        plain,
        0,
        new Lz4JavaDecompressor().decompress(in.array(), in.skip(length), length, plain, 0, size));
  }
}
