package io.teraleaf.cluster.peers;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one other node. The {@link AddressBook}'s lock guards it. */
final class Contact {
  final UUID id;
  final Role role;

  /** From its own introduction. */
  @Nullable UUID cluster;

  /** From its own introduction. */
  @Nullable Address told;

  /** From the catalog. */
  @Nullable NodeEntry listed;

  /** From another node's introduction. */
  @Nullable Address rumoured;

  /** The connection that {@link Peers#dial} gives, while it is open. Read without the lock. */
  volatile Peers.@Nullable Peer dialled;

  /** Both to and from the node. */
  private final List<Connection> connections = new ArrayList<>();

  Contact(UUID id, Role role) {
    this.id = id;
    this.role = role;
  }

  Optional<Peers.Peer> connected() {
    Peers.Peer peer = dialled;
    return peer != null && peer.connection().isOpen() ? Optional.of(peer) : Optional.empty();
  }

  /** Tells whether the connection is now the one to use. */
  boolean adopt(Peers.Peer peer) {
    // Two lives at once come from a copied folder, and the catalog says which of them counts.
    if (connected().filter(present -> isListed(present) || !isListed(peer)).isPresent()) {
      return false;
    }
    dialled = peer;
    return true;
  }

  boolean isListed(Peers.Peer peer) {
    return listed != null && listed.life() == peer.life();
  }

  void add(Connection connection) {
    if (!openConnections().contains(connection)) {
      connections.add(connection);
    }
  }

  List<Connection> openConnections() {
    connections.removeIf(connection -> !connection.isOpen());
    return List.copyOf(connections);
  }

  /** Where it may be, the likeliest first. */
  List<Address> addresses() {
    return Stream.concat(firstHand().stream(), Stream.ofNullable(rumoured)).distinct().toList();
  }

  /** Rumours are not passed on, or those of a removed node would go round for ever. */
  List<Address> firstHand() {
    return Stream.concat(Stream.ofNullable(told), Stream.ofNullable(listed).map(NodeEntry::address))
        .filter(address -> !address.isWildcard())
        .toList();
  }

  /** What errors call it. */
  String name() {
    String kind =
        switch (role) {
          case ALL -> "Node";
          case AGGREGATOR -> "Aggregator";
          case LEAF -> "Leaf";
        };
    return kind + " " + addresses().stream().map(String::valueOf).findFirst().orElse(id.toString());
  }
}
