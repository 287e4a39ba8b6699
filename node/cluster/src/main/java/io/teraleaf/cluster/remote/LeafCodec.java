package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.PartitionSegment;
import io.teraleaf.cluster.leaf.PartitionStats;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.segment.Encoding;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** The arguments and results of {@link Leaf} calls as bytes, field by field. */
final class LeafCodec {
  private LeafCodec() {}

  static void writeTarget(ByteWriter out, WriteTarget target) {
    WriteStep step = target.step();
    target.partition().write(out);
    SchemaCodec.writeTable(out, target.table());
    out.writeLong(step.transactionId());
    out.writeCount(step.statement());
    out.writeCount(step.step());
    out.writeLong(step.snapshot());
    out.writeLongCount(step.lockWait().toMillis());
    out.writeBoolean(target.begins());
  }

  /** {@code onWait} is given the id of the transaction. */
  static WriteTarget readTarget(ByteReader in, LongConsumer onWait) {
    PartitionId partition = PartitionId.read(in);
    TableSchema table = SchemaCodec.readTable(in);
    long transaction = in.readLong();
    WriteStep step =
        new WriteStep(
            transaction,
            in.readCount(),
            in.readCount(),
            in.readLong(),
            Duration.ofMillis(in.readLongCount()),
            () -> onWait.accept(transaction));
    return new WriteTarget(partition, table, step, in.readBoolean());
  }

  static IndexSchema readIndexOf(ByteReader in, TableSchema table) {
    return table.index(in.readLongCount()).orElseThrow(() -> Catalog.changed(table));
  }

  static void writeAddresses(ByteWriter out, long[] addresses) {
    out.writeCount(addresses.length);
    out.writeLongs(addresses, 0, addresses.length);
  }

  static long[] readAddresses(ByteReader in) {
    return in.readLongs(in.readCount());
  }

  static void writeFlags(ByteWriter out, boolean[] flags) {
    for (boolean flag : flags) {
      out.writeBoolean(flag);
    }
  }

  static boolean[] readFlags(ByteReader in, int count) {
    boolean[] flags = new boolean[count];
    for (int index = 0; index < count; index++) {
      flags[index] = in.readBoolean();
    }
    return flags;
  }

  static void writeMatches(ByteWriter out, KeyMatches matches) {
    VectorCodec.writeBatch(out, matches.rows());
    for (int row = 0; row < matches.rows().size(); row++) {
      out.writeCount(matches.keys()[row]);
    }
    out.writeLongs(matches.addresses(), 0, matches.rows().size());
  }

  static KeyMatches readMatches(ByteReader in) {
    Batch rows = VectorCodec.readBatch(in);
    int[] keys = new int[rows.size()];
    Arrays.setAll(keys, _ -> in.readCount());
    return new KeyMatches(keys, in.readLongs(keys.length), rows);
  }

  static void writeWait(ByteWriter out, LockWait wait) {
    out.writeLong(wait.waiter());
    out.writeLong(wait.holder());
  }

  static LockWait readWait(ByteReader in) {
    return new LockWait(in.readLong(), in.readLong());
  }

  static void writeInDoubt(ByteWriter out, Leaf.InDoubt doubt) {
    doubt.partition().write(out);
    out.writeLong(doubt.transaction());
    doubt.home().write(out);
  }

  static Leaf.InDoubt readInDoubt(ByteReader in) {
    return new Leaf.InDoubt(PartitionId.read(in), in.readLong(), PartitionId.read(in));
  }

  static void writeDecision(ByteWriter out, Leaf.Decision decision) {
    decision.home().write(out);
    out.writeLong(decision.transaction());
  }

  static Leaf.Decision readDecision(ByteReader in) {
    return new Leaf.Decision(PartitionId.read(in), in.readLong());
  }

  static void writeStats(ByteWriter out, PartitionStats each) {
    TableStats stats = each.stats();
    out.writeCount(each.partition());
    out.writeLong(stats.runs());
    out.writeLong(stats.segments());
    out.writeLong(stats.segmentRows());
    out.writeLong(stats.segmentBytes());
    out.writeLong(stats.bufferedRows());
    out.writeLong(stats.bufferedBytes());
    out.writeLong(stats.deadRows());
    out.writeLong(stats.indexBytes());
  }

  static PartitionStats readStats(ByteReader in) {
    return new PartitionStats(
        in.readCount(),
        new TableStats(
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong()));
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
    out.writeList(segment.columns(), LeafCodec::writeColumn);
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
            in.readList(LeafCodec::readColumn)));
  }

  private static void writeColumn(ByteWriter out, SegmentDescription.Column column) {
    out.writeEnum(column.encoding());
    out.writeLong(column.bytes());
    out.writeCount(column.nullCount());
    VectorCodec.writeValue(out, column.min());
    VectorCodec.writeValue(out, column.max());
  }

  private static SegmentDescription.Column readColumn(ByteReader in) {
    return new SegmentDescription.Column(
        in.readEnum(Encoding.class),
        in.readLong(),
        in.readCount(),
        VectorCodec.readValue(in),
        VectorCodec.readValue(in));
  }
}
