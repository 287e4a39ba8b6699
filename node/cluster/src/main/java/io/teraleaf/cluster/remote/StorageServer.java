package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.leaf.LeafStorage;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Answers the requests of every other node's {@link RemoteStorage}. */
record StorageServer(Peers peers, LeafStorage storage) {
  void start() {
    serveTables();
    serveIndexes();
  }

  private void serveTables() {
    serveCancellably(
        Request.OPTIMIZE,
        (table, in, cancelled) ->
            storage.optimize(
                in.readList(Primary::read),
                table,
                in.readEnum(OptimizeMode.class),
                readCpuPercent(in),
                cancelled));
    serveOnTable(
        Request.STATS,
        (table, in, reply) ->
            reply.writeList(
                storage.stats(in.readList(Primary::read), table), StatsCodec::writeStats));
    serveOnTable(
        Request.SEGMENTS,
        (table, in, reply) ->
            reply.writeList(
                storage.segments(in.readList(Primary::read), table), StatsCodec::writeSegment));
    peers.serve(
        Request.USAGE,
        (_, in, channel) -> {
          ByteWriter reply = new ByteWriter();
          reply.writeList(
              storage.usage(in.readList(Primary::read), in.readList(ByteReader::readLongCount)),
              StatsCodec::writeUsage);
          channel.answer(reply);
        });
    serveOnTable(
        Request.COLUMN_USAGE,
        (table, in, reply) ->
            reply.writeList(
                storage.columnUsage(in.readList(Primary::read), table),
                StatsCodec::writeColumnUsage));
    serveOnTable(
        Request.SAMPLE,
        (table, in, reply) ->
            reply.writeList(
                storage.sample(in.readList(Primary::read), table, StatsCodec.readSampleRequest(in)),
                VectorCodec::writeBatch));
    serveOnTable(
        Request.COVERAGE,
        (table, in, reply) ->
            StatsCodec.writeCoverage(reply, storage.coverage(table, in.readLongCount())));
  }

  private void serveIndexes() {
    serveOnIndex(
        Request.BUILD_INDEX,
        (table, index, in, cancelled) ->
            storage.buildIndex(table, index, in.readBoolean(), readCpuPercent(in), cancelled));
    serveOnIndex(
        Request.VERIFY_UNIQUE,
        (table, index, in, cancelled) ->
            storage.verifyUnique(in.readList(Primary::read), table, index, cancelled));
  }

  private static int readCpuPercent(ByteReader in) {
    return Math.clamp(in.readCount(), 1, 100);
  }

  private interface TableCall {
    void answer(TableSchema table, ByteReader in, ByteWriter reply);
  }

  private void serveOnTable(Request request, TableCall call) {
    peers.serve(
        request,
        (_, in, channel) -> {
          ByteWriter reply = new ByteWriter();
          call.answer(SchemaCodec.readTable(in), in, reply);
          channel.answer(reply);
        });
  }

  private interface IndexWork {
    void run(TableSchema table, IndexSchema index, ByteReader in, BooleanSupplier cancelled);
  }

  private void serveOnIndex(Request request, IndexWork work) {
    serveCancellably(
        request,
        (table, in, cancelled) -> work.run(table, LeafCodec.readIndexOf(in, table), in, cancelled));
  }

  private interface TableWork {
    void run(TableSchema table, ByteReader in, BooleanSupplier cancelled);
  }

  private void serveCancellably(Request request, TableWork work) {
    peers.serve(
        request,
        (_, in, channel) -> {
          TableSchema table = SchemaCodec.readTable(in);
          AtomicBoolean ended = new AtomicBoolean();
          channel.onEnd(() -> ended.set(true));
          work.run(table, in, ended::get);
          channel.answer(new ByteWriter(0));
        });
  }
}
