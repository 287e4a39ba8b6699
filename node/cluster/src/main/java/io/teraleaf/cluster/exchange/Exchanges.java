package io.teraleaf.cluster.exchange;

import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.error.ErrorCode;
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
  private final Fetcher direct;

  public Exchanges(UUID self, Peers peers) {
    this.self = self;
    this.peers = peers;
    direct = new Fetcher(node -> peers.dial(node).connection());
    peers.serve(
        Request.INPUT,
        (_, in, channel) -> {
          Source source = Source.read(in);
          if (!in.readBoolean()) {
            direct.decline(source);
          } else if (source.node().equals(self)) {
            offers.serve(source.offer(), channel);
          } else {
            relay(source, channel);
          }
        });
  }

  private void relay(Source source, Channel channel) {
    try (BatchStream rows = direct.open(source)) {
      channel.onEnd(rows::close);
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        BatchMessages.send(channel, batch);
      }
      BatchMessages.sendEnd(channel);
    }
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
    return new FetchedRows(sources, new Fetcher(node -> wayTo(node, caller)), () -> {});
  }

  /** The caller relays for a node that is out of reach: no failover would mend that. */
  private Connection wayTo(UUID node, Peers.Peer caller) {
    try {
      return node.equals(caller.id()) ? caller.connection() : peers.dial(node).connection();
    } catch (SqlException e) {
      if (e.code() != ErrorCode.NODE_UNAVAILABLE) {
        throw e;
      }
      return caller.connection();
    }
  }

  /**
   * For a fragment that this node starts.
   *
   * @param checkSenders see {@link FetchedRows#checkSenders}
   */
  public FetchedRows fetch(List<Source> sources, Runnable checkSenders) {
    return new FetchedRows(sources, direct, checkSenders);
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
                Source.write(out, source);
                out.writeBoolean(wanted);
              }));
    }
  }
}
