package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** An aggregator's contacts with leaves, each made at its first use. */
public final class Contacts {
  private final Standing standing;
  private final Peers peers;
  private final Optional<Leaf> ownLeaf;
  private final Function<Peers.Peer, Leaf> remote;
  private final Map<UUID, Member> members = new ConcurrentHashMap<>();

  public Contacts(
      Standing standing, Peers peers, Optional<Leaf> ownLeaf, Function<Peers.Peer, Leaf> remote) {
    this.standing = standing;
    this.peers = peers;
    this.ownLeaf = ownLeaf;
    this.remote = remote;
  }

  Member with(UUID leaf) {
    Member member = members.get(leaf);
    return member != null && member.leaf().isReachable() ? member : make(leaf);
  }

  private Member make(UUID id) {
    NodeEntry entry =
        standing.catalog().node(id).orElseThrow(() -> unavailable(id, "it has left the cluster"));
    if (!entry.online()) {
      throw unavailable(entry.address(), "it is offline");
    }
    // The leaves have ended this node's contacts if it is offline, and must not be given new ones.
    if (!standing.holdsLease()) {
      throw unavailable(entry.address(), "this aggregator is out of touch with the leader");
    }
    if (id.equals(standing.self())) {
      return members.computeIfAbsent(id, _ -> new Member(entry, ownLeaf.orElseThrow()));
    }
    Peers.Peer peer = peers.dial(id);
    if (peer.life() != entry.life()) {
      throw unavailable(entry.address(), "it is restarting");
    }
    return keep(entry, peer);
  }

  private synchronized Member keep(NodeEntry entry, Peers.Peer peer) {
    Member known = members.get(entry.id());
    if (known != null && known.leaf().isReachable()) {
      return known;
    }
    Member member = new Member(entry, remote.apply(peer));
    members.put(entry.id(), member);
    peer.connection()
        .onEnd(() -> {
          members.remove(entry.id(), member);
          standing.announce();
        });
    return member;
  }

  private static SqlException unavailable(Object leaf, String reason) {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE, "Leaf %s is unavailable: %s".formatted(leaf, reason));
  }
}
