package io.teraleaf.storage.index;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.storage.segment.Segment;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32C;

/**
 * One index over some or all rows of one segment, in a mapped file. It holds positions and no keys:
 * those are read from the segment.
 *
 * <pre>
 * file    = header, length of the fields (4), fields, zeros up to a multiple of 64,
 *           Bloom filter, bucket ends, entries, CRC-32C of all before it
 * fields  = segment id (8), the segment's checksum (4), index id (8), list of columns, kind (1),
 *           the rows that it covers (empty for all rows), filter words, buckets, entries,
 *           bits of an entry (1)
 * entries = ordered: packed positions in key order, without those whose first column is NULL
 *           hash: bucket by bucket, 12 bits of the hash above each position, without NULL keys
 * </pre>
 */
final class IndexPiece {
  /** Stored by position, so new kinds go last. */
  enum Kind {
    ORDERED,
    HASH,
    /** No entries, because the segment's sort key serves the index. */
    FILTER_ONLY
  }

  static final FileFormat FORMAT = FileFormat.of("index piece", "TLIX", 1);
  static final int ALIGNMENT = 64;
  static final int POSITION_MASK = Segment.MAX_ROWS - 1;

  private static final int FIELDS_START = FileFormat.HEADER_BYTES + Integer.BYTES;

  private final Disk.Mapping mapping;
  private final AtomicInteger users = new AtomicInteger(1);
  private final Kind kind;
  private final Cover cover;
  private final BloomFilter filter;
  private final PackedInts bucketEnds;
  private final PackedInts entries;

  private IndexPiece(Path path, Disk.Mapping mapping, byte[] identity, int rows) {
    this.mapping = mapping;
    MemorySegment file = checked(path, mapping.memory());
    int length = copy(file, FileFormat.HEADER_BYTES, Integer.BYTES).readInt();
    ByteReader fields = copy(file, FIELDS_START, length);
    if (length < identity.length
        || !Arrays.equals(fields.array(), 0, identity.length, identity, 0, identity.length)) {
      throw SqlException.corruptFile(path, "it belongs to another segment or index");
    }
    fields.skip(identity.length);
    kind = fields.readEnum(Kind.class);
    cover = Cover.fromBytes(rows, fields.readBytes());
    long offset = (FIELDS_START + length + ALIGNMENT - 1L) & -ALIGNMENT;
    filter = new BloomFilter(file.asSlice(offset, (long) fields.readCount() * Long.BYTES));
    offset += filter.words().byteSize();
    bucketEnds = new PackedInts(file.asSlice(offset), Integer.SIZE, fields.readCount());
    offset += PackedInts.sizeBytes(bucketEnds.count(), Integer.SIZE);
    int count = fields.readCount();
    entries = new PackedInts(file.asSlice(offset), fields.readByte(), count);
  }

  /** Checks the whole file, since a crash may have torn it anywhere. */
  static IndexPiece open(Disk disk, Path path, byte[] identity, int rows) {
    Disk.Mapping mapping = disk.map(path);
    try {
      return new IndexPiece(path, mapping, identity, rows);
    } catch (RuntimeException e) {
      mapping.close();
      throw e;
    }
  }

  /** The first fields. The checksum tells a segment from a lost one whose id it has taken. */
  static byte[] identity(Segment segment, long indexId, List<Integer> columns) {
    ByteWriter out = new ByteWriter();
    out.writeLong(segment.id());
    out.writeInt(segment.checksum());
    out.writeLong(indexId);
    out.writeList(columns, ByteWriter::writeCount);
    return out.toByteArray();
  }

  /** The bits of a hash that an entry holds. */
  static int tag(long hash) {
    return (int) (hash >>> 12) & ~POSITION_MASK;
  }

  private static MemorySegment checked(Path path, MemorySegment file) {
    long end = file.byteSize() - Integer.BYTES;
    if (end < FIELDS_START) {
      throw SqlException.corruptFile(path, "it is too short to be an index piece");
    }
    FORMAT.checkHeader(path, copy(file, 0, FileFormat.HEADER_BYTES));
    CRC32C crc = new CRC32C();
    crc.update(file.asSlice(0, end).asByteBuffer());
    FileFormat.verify(
        path, "its content", copy(file, end, Integer.BYTES).readInt(), (int) crc.getValue());
    return file;
  }

  private static ByteReader copy(MemorySegment file, long offset, long length) {
    return new ByteReader(file.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE));
  }

  Cover cover() {
    return cover;
  }

  boolean hasEntries() {
    return kind != Kind.FILTER_ONLY;
  }

  boolean isHash() {
    return kind == Kind.HASH;
  }

  BloomFilter filter() {
    return filter;
  }

  PackedInts entries() {
    return entries;
  }

  /** The entries of a hash piece among which are all rows with this hash. */
  SortedKeys.Span bucket(long keyHash) {
    int bucket = BloomFilter.slot(keyHash, bucketEnds.count());
    return new SortedKeys.Span(
        bucket == 0 ? 0 : bucketEnds.get(bucket - 1), bucketEnds.get(bucket));
  }

  /** Keeps it mapped until {@link #release()}; false if that is too late. */
  boolean retain() {
    return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  /** Whoever opened it holds the first use. */
  void release() {
    if (users.decrementAndGet() == 0) {
      mapping.close();
    }
  }
}
