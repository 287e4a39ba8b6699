package io.teraleaf.cluster.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.cluster.transport.Network;
import io.teraleaf.cluster.transport.TcpNetwork;
import io.teraleaf.cluster.transport.Transport;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.hardware.Processors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MeshTest {
  private static final UUID CLUSTER = new UUID(1, 1);
  private static final UUID A = new UUID(0, 1);
  private static final UUID B = new UUID(0, 2);
  private static final UUID C = new UUID(0, 3);
  private static final Address ANY = new Address("127.0.0.1", 0);
  private static final Address SEEDS = new Address("seeds", 1);

  private final List<Transport> transports = new ArrayList<>();

  /** What each made-up host name stands for. Only these and running nodes can be dialled. */
  private final Map<Address, List<Address>> names = new ConcurrentHashMap<>();

  private final Set<Address> listening = ConcurrentHashMap.newKeySet();
  private final Set<Address> silent = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Boolean> testEnded = new CompletableFuture<>();
  private final Queue<Address> dialled = new ConcurrentLinkedQueue<>();
  private long lives;

  @AfterEach
  void stopNodes() {
    testEnded.complete(true);
    transports.forEach(Transport::close);
  }

  /** Binds loopback whatever it is asked for. */
  private final class LocalNetwork implements Network {
    private final Network tcp = new TcpNetwork(Optional.empty());

    @Override
    public Address listen(Address address, Function<Link, Receiver> accept) {
      Address bound = tcp.listen(new Address(ANY.host(), address.port()), accept);
      listening.add(bound);
      return new Address(address.host(), bound.port());
    }

    @Override
    public List<Address> resolve(Address address) {
      return names.getOrDefault(address, List.of(address));
    }

    @Override
    public void connect(Address address, Function<Link, Receiver> connected) {
      dialled.add(address);
      Address target = resolve(address).getFirst();
      if (silent.contains(target)) {
        testEnded.join();
      }
      if (!listening.contains(target)) {
        throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "Cannot reach " + address);
      }
      tcp.connect(target, connected);
    }

    @Override
    public void close() {
      tcp.close();
    }
  }

  private final class Node {
    final UUID id;
    final Role role;
    final long life = ++lives;
    final Transport transport = new Transport(new LocalNetwork(), "secret");
    final Mesh mesh;
    Address address;

    Node(UUID id, Role role, UUID cluster, Address... join) {
      this.id = id;
      this.role = role;
      transports.add(transport);
      mesh = new Mesh(transport, id, life, role, Optional.ofNullable(cluster), List.of(join));
      mesh.serve(
          Request.STATS,
          (caller, _, channel) -> {
            ByteWriter out = new ByteWriter();
            out.writeLong(caller.life());
            channel.answer(out);
          });
    }

    Node at(Address bind) {
      address = mesh.listen(bind, Optional.empty());
      return this;
    }

    void stop() {
      listening.remove(address);
      transport.close();
    }

    void assertReaches(Node other) {
      Peers.Peer peer =
          await()
              .ignoreExceptions()
              .until(() -> mesh.dial(other.id), found -> found.life() == other.life);
      assertThat(peer.id()).isEqualTo(other.id);
      assertThat(peer.connection().call(Request.STATS.with(_ -> {})).readLong()).isEqualTo(life);
    }

    void assertFails(UUID other, String message) {
      await()
          .untilAsserted(() ->
              assertThatThrownBy(() -> mesh.dial(other))
                  .hasFieldOrPropertyWithValue("code", ErrorCode.NODE_UNAVAILABLE)
                  .hasMessageContaining(message));
    }
  }

  private Node aggregator(UUID id, Address... join) {
    return new Node(id, Role.AGGREGATOR, CLUSTER, join).at(ANY);
  }

  private Node leaf(UUID id, Address... join) {
    return new Node(id, Role.LEAF, CLUSTER, join).at(ANY);
  }

  private static Catalog catalogOf(Node... nodes) {
    Catalog catalog = Catalog.empty(CLUSTER);
    for (Node node : nodes) {
      NodeEntry entry =
          new NodeEntry(
              node.id,
              node.role,
              node.life,
              node.address,
              "",
              "",
              Processors.of(1),
              true,
              NodeEntry.Duty.SERVING);
      catalog = catalog.after(new CatalogChange.PutNode(entry));
    }
    return catalog;
  }

  @Test
  void aJoiningNodeLearnsEveryAggregatorAndIsKnownToThoseItCalls() {
    Node first = aggregator(A);
    Node second = aggregator(B);
    first.mesh.learn(catalogOf(first, second));
    Node leaf = new Node(C, Role.LEAF, null, new Address("nowhere", 1), first.address).at(ANY);
    await().until(() -> leaf.mesh.discover().equals(List.of(A, B)));
    leaf.assertReaches(second);
    second.assertReaches(leaf);
    assertThat(second.mesh.aggregators()).containsExactly(A);
  }

  @Test
  void manyCallersShareOneDial() {
    Node caller = aggregator(A);
    Node leaf = leaf(B);
    caller.mesh.learn(catalogOf(leaf));
    Parallel.forEach(Collections.nCopies(20, leaf), caller::assertReaches);
    assertThat(dialled).containsExactly(leaf.address);
  }

  @Test
  void anUnknownNodeOrRequestIsUnavailable() {
    Node caller = aggregator(A);
    Node leaf = leaf(B);
    caller.assertFails(B, "its address is not known");
    caller.mesh.learn(catalogOf(leaf));
    caller.assertReaches(leaf);
    assertThatThrownBy(() -> caller.mesh.dial(B).connection().call(Request.VIEW.with(_ -> {})))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NODE_UNAVAILABLE);
  }

  @Test
  void aConnectionServesNothingBeforeItsIntroduction() {
    Connection connection = aggregator(A).transport.dial(leaf(B).address, (_, _) -> {});
    assertThatThrownBy(() -> connection.call(Request.STATS.with(_ -> {})))
        .hasFieldOrPropertyWithValue("code", ErrorCode.UNKNOWN_COMMAND);
  }

  @Test
  void anotherIdentityAtTheAddressIsNotTakenForTheNode() {
    Node caller = aggregator(A);
    Node leaf = leaf(B);
    Address place = new Address("leaf-0", 1);
    names.put(place, List.of(leaf(C).address));
    leaf.address = place;
    caller.mesh.learn(catalogOf(leaf));
    caller.assertFails(B, "Leaf leaf-0:1 is unavailable: another node has its address");
    assertThat(caller.mesh.connected(B)).isEmpty();
    assertThat(caller.mesh.connected(C)).isPresent();
  }

  @Test
  void anotherClustersNodeIsRefused() {
    Node member = aggregator(A);
    Node stranger = new Node(B, Role.LEAF, new UUID(2, 2), member.address).at(ANY);
    await()
        .untilAsserted(() ->
            assertThatThrownBy(stranger.mesh::discover)
                .hasFieldOrPropertyWithValue("code", ErrorCode.BAD_HANDSHAKE)
                .hasMessageContaining("different clusters"));
    assertThat(member.mesh.addressOf(B)).isEmpty();
    member.mesh.learn(catalogOf(stranger));
    member.assertFails(B, "different clusters");
  }

  @Test
  void aNewNodeThatMetTwoClustersKeepsToTheOneItJoins() {
    Node member = aggregator(A);
    Node stranger = new Node(B, Role.ALL, new UUID(2, 2)).at(ANY);
    Node leaf = new Node(C, Role.LEAF, null, member.address, stranger.address).at(ANY);
    await().until(() -> leaf.mesh.discover().size() == 2);
    Connection foreign = leaf.mesh.dial(B).connection();
    leaf.mesh.learn(catalogOf(member, leaf));
    assertThat(foreign.isOpen()).isFalse();
    assertThat(leaf.mesh.discover()).containsExactly(A);
  }

  @Test
  void nodesFindEachOtherAfterEveryAddressHasChanged() {
    Node[] old = {aggregator(A), aggregator(B), leaf(C)};
    Catalog stored = catalogOf(old);
    List<Node> nodes = List.of(aggregator(A, SEEDS), aggregator(B, SEEDS), leaf(C, SEEDS));
    Arrays.stream(old).forEach(Node::stop);
    names.put(SEEDS, List.of(old[1].address, nodes.getFirst().address));
    nodes.forEach(node -> node.mesh.learn(stored));
    nodes.get(2).assertReaches(nodes.get(0));
    nodes.get(1).assertReaches(nodes.get(0));
    nodes.get(2).assertReaches(nodes.get(1));
    nodes.get(1).assertReaches(nodes.get(2));
    nodes.get(0).assertReaches(nodes.get(2));
  }

  @Test
  void aSilentOldAddressDoesNotDelayTheNewOne() {
    Node caller = aggregator(A);
    Node old = leaf(B);
    caller.mesh.learn(catalogOf(old));
    silent.add(old.address);
    Node moved = leaf(B, caller.address);
    old.stop();
    caller.assertFails(B, "it does not answer");
    // The cause tells a statement to wait, since the attempt goes on.
    assertThatThrownBy(() -> caller.mesh.dial(B)).hasCauseInstanceOf(TimeoutException.class);
    moved.mesh.discover();
    caller.assertReaches(moved);
    assertThat(dialled).containsOnlyOnce(old.address);
  }

  @Test
  void theCatalogsNextLifeEndsTheConnectionToTheLast() {
    Node caller = aggregator(A);
    Node old = leaf(B);
    caller.mesh.learn(catalogOf(old));
    caller.assertReaches(old);
    Node next = leaf(B);
    caller.mesh.learn(catalogOf(next));
    assertThat(caller.mesh.connected(B)).isEmpty();
    caller.assertReaches(next);
  }

  @Test
  void aWildcardBecomesTheAddressThatOthersSee() {
    Node first = new Node(A, Role.ALL, CLUSTER).at(new Address("0.0.0.0", 0));
    Address seen = new Address(ANY.host(), first.address.port());
    Node leaf = new Node(B, Role.LEAF, CLUSTER, seen).at(new Address("::", 0));
    leaf.mesh.learn(catalogOf(first));
    assertThat(leaf.mesh.addressOf(A)).isEmpty();
    leaf.assertReaches(first);
    first.assertReaches(leaf);
    assertThat(first.mesh.address()).isEqualTo(seen);
    assertThat(leaf.mesh.address()).isEqualTo(new Address(ANY.host(), leaf.address.port()));
  }

  @Test
  void othersDialTheAdvertisedAddress() {
    Node caller = aggregator(A);
    Node leaf = new Node(B, Role.LEAF, CLUSTER, caller.address);
    Address bound = leaf.mesh.listen(ANY, Optional.of(new Address("leaf-0", 0)));
    Address advertised = new Address("leaf-0", bound.port());
    names.put(advertised, List.of(bound));
    leaf.mesh.discover();
    caller.assertReaches(leaf);
    assertThat(leaf.mesh.address()).isEqualTo(advertised);
    assertThat(dialled).contains(advertised).doesNotContain(bound);
  }

  @Test
  void aNodeMayFindItselfInItsJoinList() {
    Node node = aggregator(A, SEEDS);
    names.put(SEEDS, List.of(node.address));
    assertThat(node.mesh.discover()).isEmpty();
    names.put(SEEDS, List.of(node.address, aggregator(B).address));
    await().until(() -> node.mesh.discover().equals(List.of(B)));
  }

  @Test
  void disconnectingEndsBothDirectionsAndAllowsNewConnections() {
    Node first = aggregator(A);
    Node second = aggregator(B, first.address);
    second.assertReaches(first);
    first.assertReaches(second);
    List<Connection> both =
        List.of(first.mesh.dial(B).connection(), second.mesh.dial(A).connection());
    first.mesh.disconnect(B);
    both.forEach(connection ->
        assertThat(connection.awaitEnd()).hasMessageStartingWith("Aggregator 127.0.0.1:"));
    second.assertReaches(first);
  }
}
