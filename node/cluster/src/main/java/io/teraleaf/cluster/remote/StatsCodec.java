package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.leaf.ColumnUsage;
import io.teraleaf.cluster.leaf.PartitionSegment;
import io.teraleaf.cluster.leaf.PartitionStats;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.segment.Encoding;
import io.teraleaf.storage.table.Chores;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableUsage;

/** What a leaf tells of its tables and indexes as bytes, field by field. */
final class StatsCodec {
  private StatsCodec() {}

  static void writeStats(ByteWriter out, PartitionStats each) {
    out.writeCount(each.partition());
    writeSizes(out, each.stats());
  }

  static PartitionStats readStats(ByteReader in) {
    return new PartitionStats(in.readCount(), readSizes(in));
  }

  private static void writeSizes(ByteWriter out, TableStats stats) {
    out.writeLong(stats.runs());
    out.writeLong(stats.segments());
    out.writeLong(stats.segmentRows());
    out.writeLong(stats.segmentBytes());
    out.writeLong(stats.bufferedRows());
    out.writeLong(stats.bufferedBytes());
    out.writeLong(stats.deadRows());
    out.writeLong(stats.indexBytes());
  }

  private static TableStats readSizes(ByteReader in) {
    return new TableStats(
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong());
  }

  static void writeUsage(ByteWriter out, TableUsage usage) {
    writeSizes(out, usage.stats());
    out.writeLongCount(usage.plainBytes());
    writeChores(out, usage.flushes());
    writeChores(out, usage.merges());
  }

  static TableUsage readUsage(ByteReader in) {
    return new TableUsage(readSizes(in), in.readLongCount(), readChores(in), readChores(in));
  }

  private static void writeChores(ByteWriter out, Chores chores) {
    out.writeLongCount(chores.running());
    out.writeLongCount(chores.pending());
    out.writeLongCount(chores.done());
  }

  private static Chores readChores(ByteReader in) {
    return new Chores(in.readLongCount(), in.readLongCount(), in.readLongCount());
  }

  static void writeColumnUsage(ByteWriter out, ColumnUsage usage) {
    out.writeCount(usage.column());
    out.writeEnum(usage.encoding());
    out.writeLongCount(usage.segments());
    out.writeLongCount(usage.rows());
    out.writeLongCount(usage.bytes());
    out.writeLongCount(usage.plainBytes());
  }

  static ColumnUsage readColumnUsage(ByteReader in) {
    return new ColumnUsage(
        in.readCount(),
        in.readEnum(Encoding.class),
        in.readLongCount(),
        in.readLongCount(),
        in.readLongCount(),
        in.readLongCount());
  }

  static void writeSampleRequest(ByteWriter out, RowSampler.Request request) {
    out.writeList(request.columns(), ByteWriter::writeCount);
    out.writeLong(Double.doubleToLongBits(request.rate()));
    out.writeLong(request.maxBytes());
  }

  static RowSampler.Request readSampleRequest(ByteReader in) {
    return new RowSampler.Request(
        in.readList(ByteReader::readCount), Double.longBitsToDouble(in.readLong()), in.readLong());
  }

  static void writeCoverage(ByteWriter out, IndexCoverage coverage) {
    out.writeLong(coverage.coveredRows());
    out.writeLong(coverage.settledRows());
    out.writeLong(coverage.pendingRows());
    out.writeLong(coverage.bytes());
    out.writeBoolean(coverage.building());
  }

  static IndexCoverage readCoverage(ByteReader in) {
    return new IndexCoverage(
        in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readBoolean());
  }

  static void writeSegment(ByteWriter out, PartitionSegment each) {
    SegmentDescription segment = each.segment();
    out.writeCount(each.partition());
    out.writeLong(segment.id());
    out.writeLong(segment.run());
    out.writeCount(segment.rows());
    out.writeCount(segment.deletedRows());
    out.writeLong(segment.fileBytes());
    out.writeLong(segment.indexBytes());
    out.writeList(segment.columns(), StatsCodec::writeColumn);
  }

  static PartitionSegment readSegment(ByteReader in) {
    return new PartitionSegment(
        in.readCount(),
        new SegmentDescription(
            in.readLong(),
            in.readLong(),
            in.readCount(),
            in.readCount(),
            in.readLong(),
            in.readLong(),
            in.readList(StatsCodec::readColumn)));
  }

  private static void writeColumn(ByteWriter out, SegmentDescription.Column column) {
    out.writeEnum(column.encoding());
    out.writeLong(column.bytes());
    out.writeLong(column.plainBytes());
    out.writeCount(column.nullCount());
    VectorCodec.writeValue(out, column.min());
    VectorCodec.writeValue(out, column.max());
  }

  private static SegmentDescription.Column readColumn(ByteReader in) {
    return new SegmentDescription.Column(
        in.readEnum(Encoding.class),
        in.readLong(),
        in.readLong(),
        in.readCount(),
        VectorCodec.readValue(in),
        VectorCodec.readValue(in));
  }
}
