package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import java.util.List;

/** Answers the requests of every other node's {@link RemoteLeaf}. */
public final class LeafServer {
  private final Peers peers;
  private final Executor executor;
  private final Exchanges exchanges;

  public LeafServer(Peers peers, LocalLeaf leaf, Executor executor, Exchanges exchanges) {
    this.peers = peers;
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
    new StorageServer(peers, leaf.storage()).start();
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
}
