package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.core.time.HybridClock;

/** Makes a node's contacts with the leaves of other nodes. */
public final class RemoteLeaves {
  private final HybridClock clock;
  private final Exchanges exchanges;

  public RemoteLeaves(Exchanges exchanges, HybridClock clock) {
    this.exchanges = exchanges;
    this.clock = clock;
  }

  /** A contact that lasts as long as the connection. */
  public Leaf over(Peers.Peer peer) {
    return new RemoteLeaf(peer.connection(), clock, exchanges);
  }
}
