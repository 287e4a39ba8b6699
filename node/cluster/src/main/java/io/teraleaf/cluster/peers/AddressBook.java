package io.teraleaf.cluster.peers;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The other nodes of one cluster: where they may be, and the connections with them. */
final class AddressBook {
  private final UUID self;
  private final Map<UUID, Contact> contacts = new ConcurrentSkipListMap<>();
  private Optional<UUID> cluster;

  AddressBook(UUID self, Optional<UUID> cluster) {
    this.self = self;
    this.cluster = cluster;
  }

  synchronized Optional<UUID> cluster() {
    return cluster;
  }

  /**
   * Gives the connections that turn out to lead into another cluster, or to a life that is over.
   */
  synchronized List<Connection> learn(Catalog catalog) {
    cluster = Optional.of(catalog.clusterId());
    List<Connection> useless = new ArrayList<>();
    Set<UUID> unlisted = new TreeSet<>(contacts.keySet());
    for (NodeEntry entry : catalog.nodes()) {
      if (!entry.id().equals(self)) {
        unlisted.remove(entry.id());
        Contact contact = contact(entry.id(), entry.role());
        // A machine that has vanished closes nothing.
        contact
            .connected()
            .filter(peer -> contact.isListed(peer) && peer.life() != entry.life())
            .ifPresent(peer -> useless.add(peer.connection()));
        list(contact, entry);
      }
    }

    for (UUID id : unlisted) {
      Contact contact = requireNonNull(contacts.get(id));
      contact.listed = null;
      if (isForeign(contact.cluster) || contact.openConnections().isEmpty()) {
        useless.addAll(contact.openConnections());
        contacts.remove(id);
      }
    }
    return useless;
  }

  private static void list(Contact contact, NodeEntry entry) {
    NodeEntry before = contact.listed;
    contact.listed = entry;
    boolean moved = before != null && !before.address().equals(entry.address());
    if (moved && !entry.address().isWildcard() && contact.openConnections().isEmpty()) {
      contact.told = null;
      contact.rumoured = null;
    }
  }

  private boolean isForeign(@Nullable UUID other) {
    return other != null && cluster.filter(own -> !own.equals(other)).isPresent();
  }

  /**
   * Takes note of the other end of a connection, and gives its address.
   *
   * @throws SqlException {@code BAD_HANDSHAKE} if it belongs to another cluster
   */
  synchronized Address meet(Introduction other, Connection connection) {
    if (isForeign(other.cluster().orElse(null))) {
      throw new SqlException(
          ErrorCode.BAD_HANDSHAKE,
          "The nodes belong to different clusters, %s and %s"
              .formatted(other.cluster().orElseThrow(), cluster.orElseThrow()));
    }
    Contact contact = contact(other.id(), other.role());
    Address address = other.address().seenFrom(connection.remoteHost());
    contact.cluster = other.cluster().orElse(null);
    contact.told = address;
    contact.rumoured = null;
    contact.add(connection);
    connection.name(contact.name());
    for (Introduction.Hint hint : other.aggregators()) {
      if (!hint.id().equals(self)) {
        Contact named = contact(hint.id(), hint.role());
        if (!named.firstHand().contains(hint.address())) {
          named.rumoured = hint.address();
        }
      }
    }
    return address;
  }

  private Contact contact(UUID id, Role role) {
    return contacts.computeIfAbsent(id, _ -> new Contact(id, role));
  }

  /** Tells whether a connection that this node has made is now the one to its other end. */
  synchronized boolean adopt(Peers.Peer peer) {
    Contact contact = contacts.get(peer.id());
    return contact != null && contact.adopt(peer);
  }

  Optional<Peers.Peer> connected(UUID node) {
    Contact contact = contacts.get(node);
    return contact == null ? Optional.empty() : contact.connected();
  }

  synchronized List<Connection> connectionsWith(UUID node) {
    return find(node).map(Contact::openConnections).orElse(List.of());
  }

  synchronized List<Address> addressesOf(UUID node) {
    return find(node).map(Contact::addresses).orElse(List.of());
  }

  synchronized String nameOf(UUID node) {
    return find(node).map(Contact::name).orElse("Node " + node);
  }

  boolean isLeafOnly(UUID node) {
    return find(node).filter(contact -> !contact.role.isAggregator()).isPresent();
  }

  private Optional<Contact> find(UUID node) {
    return Optional.ofNullable(contacts.get(node));
  }

  List<UUID> aggregators() {
    return knownAggregators().map(contact -> contact.id).toList();
  }

  synchronized List<Introduction.Hint> hints() {
    return knownAggregators()
        .flatMap(contact ->
            contact.firstHand().stream()
                .limit(1)
                .map(address -> new Introduction.Hint(contact.id, contact.role, address)))
        .toList();
  }

  private Stream<Contact> knownAggregators() {
    return contacts.values().stream().filter(contact -> contact.role.isAggregator());
  }
}
