package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.leaf.ColumnUsage;
import io.teraleaf.cluster.leaf.LeafStorage;
import io.teraleaf.cluster.leaf.PartitionSegment;
import io.teraleaf.cluster.leaf.PartitionStats;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.TableUsage;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The storage of a leaf at the other end of a connection, where a {@link StorageServer} answers.
 */
record RemoteStorage(Connection connection) implements LeafStorage {
  private static final long CANCEL_POLL_MILLIS = 50;

  @Override
  public void optimize(
      List<Primary> primaries,
      TableSchema table,
      OptimizeMode mode,
      int cpuPercent,
      BooleanSupplier cancelled) {
    ByteWriter request = about(Request.OPTIMIZE, table, primaries);
    request.writeEnum(mode);
    request.writeCount(cpuPercent);
    callCancellably(request, cancelled);
  }

  @Override
  public void buildIndex(
      TableSchema table,
      IndexSchema index,
      boolean anew,
      int cpuPercent,
      BooleanSupplier cancelled) {
    ByteWriter request = about(Request.BUILD_INDEX, table, index.id());
    request.writeBoolean(anew);
    request.writeCount(cpuPercent);
    callCancellably(request, cancelled);
  }

  @Override
  public void verifyUnique(
      List<Primary> primaries, TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    ByteWriter request = about(Request.VERIFY_UNIQUE, table, index.id());
    LeafCodec.writePrimaries(request, primaries);
    callCancellably(request, cancelled);
  }

  private void callCancellably(ByteWriter request, BooleanSupplier cancelled) {
    try (Channel channel = connection.open(request)) {
      while (!channel.awaitReadable(CANCEL_POLL_MILLIS)) {
        if (cancelled.getAsBoolean()) {
          throw SqlException.interrupted();
        }
      }
      channel.receive();
    }
  }

  @Override
  public IndexCoverage coverage(TableSchema table, long indexId) {
    return StatsCodec.readCoverage(connection.call(about(Request.COVERAGE, table, indexId)));
  }

  @Override
  public List<PartitionStats> stats(List<Primary> primaries, TableSchema table) {
    return connection.call(about(Request.STATS, table, primaries)).readList(StatsCodec::readStats);
  }

  @Override
  public List<PartitionSegment> segments(List<Primary> primaries, TableSchema table) {
    return connection
        .call(about(Request.SEGMENTS, table, primaries))
        .readList(StatsCodec::readSegment);
  }

  @Override
  public List<TableUsage> usage(List<Primary> primaries, List<Long> tableIds) {
    ByteWriter request = Request.USAGE.with(out -> LeafCodec.writePrimaries(out, primaries));
    request.writeList(tableIds, ByteWriter::writeLongCount);
    return connection.call(request).readList(StatsCodec::readUsage);
  }

  @Override
  public List<ColumnUsage> columnUsage(List<Primary> primaries, TableSchema table) {
    return connection
        .call(about(Request.COLUMN_USAGE, table, primaries))
        .readList(StatsCodec::readColumnUsage);
  }

  @Override
  public List<Batch> sample(List<Primary> primaries, TableSchema table, RowSampler.Request sample) {
    ByteWriter request = about(Request.SAMPLE, table, primaries);
    StatsCodec.writeSampleRequest(request, sample);
    return connection.call(request).readList(VectorCodec::readBatch);
  }

  private static ByteWriter about(Request request, TableSchema table, List<Primary> primaries) {
    ByteWriter out = request.with(arguments -> SchemaCodec.writeTable(arguments, table));
    LeafCodec.writePrimaries(out, primaries);
    return out;
  }

  private static ByteWriter about(Request request, TableSchema table, long indexId) {
    ByteWriter out = request.with(arguments -> SchemaCodec.writeTable(arguments, table));
    out.writeLongCount(indexId);
    return out;
  }
}
