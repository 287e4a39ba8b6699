package io.teraleaf.cluster.peers;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The other nodes of the cluster. Any thread may call any method. */
public interface Peers {
  /**
   * The other end of a connection.
   *
   * @param life as in {@link NodeEntry}
   */
  record Peer(UUID id, long life, Connection connection) {}

  /** Answers one kind of request, on a thread of its own. */
  interface Service {
    /** The channel is closed afterwards; an exception goes to the caller. */
    void serve(Peer caller, ByteReader arguments, Channel channel);
  }

  /** Either end of a connection may send the request. Until it is served, it fails with 1429. */
  void serve(Request request, Service service);

  /**
   * The connection that this node has made to another, which is dialled if none is open. It leads
   * to that identity or fails with error 1429, within about a second.
   */
  Peer dial(UUID node);

  /** As {@link #dial}, but it never waits. */
  Optional<Peer> connected(UUID node);

  /** Takes the nodes' addresses. One that a node has given itself since is preferred. */
  void learn(Catalog catalog);

  /** The other aggregators that have been met or heard of, whether or not they can be reached. */
  List<UUID> aggregators();

  /** Where a node was last known to be. */
  Optional<Address> addressOf(UUID node);

  /**
   * Dials the addresses of {@code --join}, learns those that they know, and gives {@link
   * #aggregators}. It waits for the first answer, for a second at most.
   *
   * @throws SqlException {@code ACCESS_DENIED} or {@code BAD_HANDSHAKE} if it was only refused
   */
  List<UUID> discover();

  /** Ends the connections to and from a node. New ones may be made. */
  void disconnect(UUID node);
}
