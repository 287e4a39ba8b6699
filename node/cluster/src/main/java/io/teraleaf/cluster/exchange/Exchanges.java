package io.teraleaf.cluster.exchange;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node's end of all exchanges: it offers rows, and fetches those that others offer. */
public final class Exchanges {
  private final UUID self;
  private final Peers peers;
  private final Offers offers = new Offers();

  public Exchanges(UUID self, Peers peers) {
    this.self = self;
    this.peers = peers;
    peers.serve(
        Request.INPUT,
        (_, in, channel) -> {
          UUID offer = Ids.read(in);
          if (in.readBoolean()) {
            offers.serve(offer, channel);
          } else {
            offers.withdraw(offer);
          }
        });
  }

  public Source offer(BatchStream rows) {
    return new Source(self, offers.add(rows));
  }

  /** Closes rows that this node has offered. Safe to call twice. */
  public void withdraw(Source source) {
    offers.withdraw(source.offer());
  }

  /** For a fragment that another node has started here, over whose connection its own rows come. */
  public FetchedRows fetch(List<Source> sources, Peers.Peer caller) {
    return new FetchedRows(
        sources,
        new Fetcher(
            node -> node.equals(caller.id()) ? caller.connection() : peers.dial(node).connection()),
        () -> {});
  }

  /**
   * For a fragment that this node starts.
   *
   * @param checkSenders see {@link FetchedRows#checkSenders}
   */
  public FetchedRows fetch(List<Source> sources, Runnable checkSenders) {
    return new FetchedRows(
        sources, new Fetcher(node -> peers.dial(node).connection()), checkSenders);
  }

  /** Reaches the sources of one input. */
  final class Fetcher {
    private final Function<UUID, Connection> connections;

    private Fetcher(Function<UUID, Connection> connections) {
      this.connections = connections;
    }

    /** Any thread may close the stream. */
    BatchStream open(Source source) {
      if (source.node().equals(self)) {
        return offers.read(source.offer());
      }
      Channel channel = request(source, true);
      return new BatchStream() {
        @Override
        public @Nullable Batch next() {
          return BatchMessages.receive(channel);
        }

        @Override
        public void close() {
          channel.close();
        }
      };
    }

    /** Else the rows would pile up for as long as other receivers read. */
    void decline(Source source) {
      if (source.node().equals(self)) {
        withdraw(source);
        return;
      }
      Thread.startVirtualThread(() -> {
        try (Channel channel = request(source, false)) {
          channel.receive();
        } catch (SqlException _) {
          // The node ends the channel once it has withdrawn the rows, or it is gone with them.
        }
      });
    }

    private Channel request(Source source, boolean wanted) {
      return connections
          .apply(source.node())
          .open(
              Request.INPUT.with(out -> {
                Ids.write(out, source.offer());
                out.writeBoolean(wanted);
              }));
    }
  }
}
