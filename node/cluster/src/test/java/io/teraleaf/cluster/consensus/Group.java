package io.teraleaf.cluster.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.peers.Mesh;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.TcpNetwork;
import io.teraleaf.cluster.transport.Transport;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.io.LocalDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** Seats on the local disk that talk over loopback. The first founds the group. */
final class Group implements AutoCloseable {
  private final Consensus.Factory factory;
  private final Path root;
  private final List<Member> members = new ArrayList<>();
  private Catalog catalog = Catalog.empty(UUID.randomUUID());

  Group(Consensus.Factory factory, Path root) {
    this.factory = factory;
    this.root = root;
  }

  /** A node that has yet to be started. */
  Member add() {
    members.add(new Member(root.resolve("node" + members.size()), members.isEmpty()));
    return members.getLast();
  }

  /** Starts so many nodes and makes them the voters. */
  List<Member> startVoters(int count) {
    List<Member> started = Stream.generate(() -> add().start()).limit(count).toList();
    setVoters(started);
    return started;
  }

  /** Tries again, as the leader does, if a newcomer is slow to answer. */
  void setVoters(List<Member> voters) {
    eventually()
        .ignoreExceptionsInstanceOf(SqlException.class)
        .untilAsserted(() -> awaitLeader().term().setVoters(idsOf(voters)));
  }

  /** The founder of a group that has had another voter. */
  Member startShrunk() {
    List<Member> both = startVoters(2);
    setVoters(both.subList(0, 1));
    return both.getFirst();
  }

  static List<UUID> idsOf(List<Member> nodes) {
    return nodes.stream().map(Member::id).toList();
  }

  /** The leader among the nodes that are not cut off. */
  Member awaitLeader() {
    return eventually()
        .until(
            () -> members.stream().filter(node -> !node.cutOff && node.leads()).findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(60));
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @Override
  public void close() {
    Parallel.forEach(members, Member::stop);
  }

  final class Member {
    final Path path;
    final AtomicInteger changes = new AtomicInteger();
    boolean founder;
    volatile boolean cutOff;

    /** Which of the requests to this node are lost. */
    volatile Predicate<ByteReader> loses = _ -> false;

    private NodeFolder folder;
    private Transport transport;
    private Mesh mesh;
    private volatile Consensus seat;

    private Member(Path path, boolean founder) {
      this.path = path;
      this.founder = founder;
    }

    /** At a new address each time. */
    Member start() {
      open();
      folder.storeCatalog(catalog);
      return this;
    }

    /** Stops short of storing the cluster's id. */
    void open() {
      folder = NodeFolder.open(new LocalDisk(), path, Role.AGGREGATOR);
      transport = new Transport(new TcpNetwork(Optional.empty()), "secret");
      long life = ThreadLocalRandom.current().nextLong();
      mesh =
          new Mesh(
              transport, id(), life, Role.AGGREGATOR, Optional.of(catalog.clusterId()), List.of());
      Address address = mesh.listen(new Address("127.0.0.1", 0), Optional.empty());
      catalog =
          catalog.after(
              new CatalogChange.PutNode(
                  new NodeEntry(
                      id(),
                      Role.AGGREGATOR,
                      life,
                      address,
                      "",
                      "",
                      Processors.of(1),
                      true,
                      NodeEntry.Duty.SERVING)));
      members.stream().filter(node -> node.mesh != null).forEach(node -> node.mesh.learn(catalog));
      try {
        seat =
            factory.open(
                folder,
                unreliable(mesh),
                founder && folder.clusterId().isEmpty(),
                changes::incrementAndGet);
      } catch (RuntimeException e) {
        stop();
        throw e;
      }
    }

    private Peers unreliable(Peers real) {
      return (Peers)
          java.lang.reflect.Proxy.newProxyInstance(
              Peers.class.getClassLoader(),
              new Class<?>[] {Peers.class},
              (_, method, arguments) ->
                  switch (method.getName()) {
                    case "dial" -> {
                      loseIf(cutOff);
                      yield real.dial((UUID) arguments[0]);
                    }
                    case "serve" -> {
                      real.serve((Request) arguments[0], unreliable((Peers.Service) arguments[1]));
                      yield null;
                    }
                    default -> method.invoke(real, arguments);
                  });
    }

    private Peers.Service unreliable(Peers.Service real) {
      return (caller, in, channel) -> {
        int from = in.skip(0);
        loseIf(cutOff || loses.test(new ByteReader(in.array(), from, from + in.remaining())));
        real.serve(caller, in, channel);
      };
    }

    private static void loseIf(boolean isLost) {
      if (isLost) {
        throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "The message was lost");
      }
    }

    UUID id() {
      return folder.nodeId();
    }

    Consensus seat() {
      return seat;
    }

    boolean leads() {
      return seat != null && seat.term().isPresent();
    }

    Consensus.Term term() {
      return eventually().until(seat::term, Optional::isPresent).orElseThrow();
    }

    void stop() {
      if (seat != null) {
        seat.close();
        seat = null;
      }
      if (transport != null) {
        transport.close();
      }
    }
  }
}
