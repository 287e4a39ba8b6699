package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.core.time.HybridClock;

/** Makes a node's contacts with the leaves of other nodes. */
public final class RemoteLeaves {
  private final HybridClock clock;
  private final OfferedInputs inputs = new OfferedInputs();

  public RemoteLeaves(Peers peers, HybridClock clock) {
    this.clock = clock;
    peers.serve(Request.INPUT, (_, in, channel) -> inputs.serve(in.readLongCount(), channel));
  }

  /** A contact that lasts as long as the connection. */
  public Leaf over(Peers.Peer peer) {
    return new RemoteLeaf(peer.connection(), clock, inputs);
  }
}
