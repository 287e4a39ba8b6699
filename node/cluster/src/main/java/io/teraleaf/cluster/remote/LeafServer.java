package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Answers the requests of every other node's {@link RemoteLeaf}. */
public final class LeafServer {
  private final Peers peers;
  private final LocalLeaf leaf;
  private final Executor executor;
  private final Exchanges exchanges;

  public LeafServer(Peers peers, LocalLeaf leaf, Executor executor, Exchanges exchanges) {
    this.peers = peers;
    this.leaf = leaf;
    this.executor = executor;
    this.exchanges = exchanges;
    serveFragment(
        Request.RUN,
        (request, inputs, context, _, channel) -> {
          try (ResultStream result =
              leaf.run(request.fragment(), inputs, request.target(), context)) {
            RemoteResult.send(result, context, channel);
          }
        });
    serveFragment(
        Request.SUPPLY,
        (request, inputs, context, in, channel) -> {
          Plan.Exchange exchange = (Plan.Exchange) request.fragment();
          Supply supply =
              leaf.supply(exchange, inputs, request.target(), Routing.read(in), context);
          RemoteSupply.serve(supply, context, channel);
        });
    serveTables();
    serveIndexes();
    new TransactionServer(peers, leaf).start();
  }

  private interface FragmentWork {
    void run(
        FragmentRequest request,
        List<BatchStream> inputs,
        QueryContext context,
        ByteReader rest,
        Channel channel);
  }

  private void serveFragment(Request kind, FragmentWork work) {
    peers.serve(
        kind,
        (caller, in, channel) -> {
          FragmentRequest request = FragmentRequest.read(in);
          List<BatchStream> inputs =
              request.inputs().stream()
                  .<BatchStream>map(sources -> exchanges.fetch(sources, caller))
                  .toList();
          try (QueryContext context =
              executor.newContext(request.bindings(), request.options(), new Warnings())) {
            channel.onEnd(context::cancel);
            work.run(request, inputs, context, in, channel);
          } finally {
            inputs.forEach(BatchStream::close);
          }
        });
  }

  private void serveTables() {
    serveCancellably(
        Request.OPTIMIZE,
        (table, in, cancelled) ->
            leaf.optimize(
                in.readList(Primary::read),
                table,
                in.readEnum(OptimizeMode.class),
                readCpuPercent(in),
                cancelled));
    serveOnTable(
        Request.STATS,
        (table, in, reply) ->
            reply.writeList(leaf.stats(in.readList(Primary::read), table), StatsCodec::writeStats));
    serveOnTable(
        Request.SEGMENTS,
        (table, in, reply) ->
            reply.writeList(
                leaf.segments(in.readList(Primary::read), table), StatsCodec::writeSegment));
    peers.serve(
        Request.USAGE,
        (_, in, channel) -> {
          ByteWriter reply = new ByteWriter();
          reply.writeList(
              leaf.usage(in.readList(Primary::read), in.readList(ByteReader::readLongCount)),
              StatsCodec::writeUsage);
          channel.answer(reply);
        });
    serveOnTable(
        Request.COLUMN_USAGE,
        (table, in, reply) ->
            reply.writeList(
                leaf.columnUsage(in.readList(Primary::read), table), StatsCodec::writeColumnUsage));
    serveOnTable(
        Request.SAMPLE,
        (table, in, reply) ->
            reply.writeList(
                leaf.sample(in.readList(Primary::read), table, StatsCodec.readSampleRequest(in)),
                VectorCodec::writeBatch));
    serveOnTable(
        Request.COVERAGE,
        (table, in, reply) ->
            StatsCodec.writeCoverage(reply, leaf.coverage(table, in.readLongCount())));
  }

  private void serveIndexes() {
    serveOnIndex(
        Request.BUILD_INDEX,
        (table, index, in, cancelled) ->
            leaf.buildIndex(table, index, in.readBoolean(), readCpuPercent(in), cancelled));
    serveOnIndex(
        Request.VERIFY_UNIQUE,
        (table, index, in, cancelled) ->
            leaf.verifyUnique(in.readList(Primary::read), table, index, cancelled));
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
