package io.teraleaf.e2e.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.PrivateHost;
import io.teraleaf.e2e.cluster.PrivateNetwork;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.harness.Slow;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.workload.Copies;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Three aggregators and three leaves meet one fault after another, under load. Work must go on
 * during each; after it, the stored rows must be those that clients were told of, on every copy.
 */
@Order(1)
@Execution(ExecutionMode.SAME_THREAD) // Not beside Kubernetes: each needs most of the machine.
class FaultsIT {
  private static final int ROUNDS = Integer.getInteger("rounds", 1);
  private static final int DISK_MEGABYTES = 512;
  private static final int MAX_DELAY_MILLIS = 500;
  private static final int DISK_FULL = 1021;

  /** Snapshot too old, outcome unknown, rolled back, and unavailable. */
  private static final Set<Integer> ERRORS_OF_A_FAILOVER = Set.of(1020, 1180, 1402, 1429);

  private static final Workload WORKLOAD = new Workload();
  private static final Random RANDOM = Seeds.random();

  private static Optional<String> obstacle;
  private static PrivateNetwork network;
  private static Cluster cluster;

  private final Set<Integer> expectedErrors = new HashSet<>(ERRORS_OF_A_FAILOVER);

  private interface Fault {
    void strike(Traffic traffic) throws Exception;
  }

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws Exception {
    obstacle = PrivateNetwork.obstacle();
    network = obstacle.isEmpty() ? PrivateNetwork.create() : null;
    cluster = new Cluster(folder, Workload::node);
    for (Role role : List.of(Role.AGGREGATOR, Role.LEAF)) {
      for (int count = 0; count < 3; count++) {
        Member member = cluster.add(role, network == null ? Host.LOCAL : network.addHost());
        if (member.host() instanceof PrivateHost host) {
          host.mountDisk(folder.resolve(member.toString()), DISK_MEGABYTES);
        }
      }
    }
    cluster.start();
    Workload.create(cluster.leader());
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
    if (network != null) {
      network.close();
    }
  }

  @Test
  void aLeafIsKilled() throws Exception {
    withstand(traffic -> {
      cluster.busiestLeaf().kill();
      traffic.awaitProgress(cluster.aggregators());
    });
  }

  @Test
  void theLeaderIsKilled() throws Exception {
    withstand(traffic -> {
      Member leader = cluster.leader();
      leader.kill();
      awaitWorkWithout(leader, traffic);
    });
  }

  @Test
  void aLeafFreezes() throws Exception {
    withstand(traffic -> {
      Member leaf = cluster.busiestLeaf();
      leaf.process().signal("STOP");
      awaitWorkWithout(leaf, traffic);
    });
  }

  @Test
  void theLeaderFreezes() throws Exception {
    withstand(traffic -> {
      Member leader = cluster.leader();
      leader.process().signal("STOP");
      awaitWorkWithout(leader, traffic);
    });
  }

  /** Its clients stay with it, and must be given no stale answer. */
  @Test
  void theLeaderIsCutOffWithALeaf() throws Exception {
    requireNamespaces();
    withstand(traffic -> {
      Member leader = cluster.leader();
      List<Member> minority = List.of(leader, cluster.busiestLeaf());
      network.cut(
          hostsOf(minority),
          hostsOf(
              cluster.members().stream().filter(member -> !minority.contains(member)).toList()));
      awaitWorkWithout(leader, traffic);
    });
  }

  /** The other aggregators can still reach the deposed primaries. */
  @Test
  void aLeafIsCutOffFromTheLeaderAlone() throws Exception {
    requireNamespaces();
    withstand(traffic -> {
      Member leaf = cluster.busiestLeaf();
      network.cut(List.of(leaf.host()), List.of(cluster.leader().host()));
      awaitWorkWithout(leaf, traffic);
    });
  }

  @Test
  void aLeafIsCutOffFromTheOtherLeaves() throws Exception {
    requireNamespaces();
    withstand(traffic -> {
      Member leaf = cluster.busiestLeaf();
      network.cut(List.of(leaf.host()), hostsOf(Cluster.without(cluster.leaves(), leaf)));
      Status.await(cluster.leader(), "a copy out of sync", status -> !status.isInSync());
      traffic.awaitProgress(cluster.aggregators());
    });
  }

  @Test
  void aLeafRunsOutOfDisk() throws Exception {
    requireNamespaces();
    expectedErrors.add(DISK_FULL);
    withstand(traffic -> {
      Member leaf = cluster.busiestLeaf();
      onAFullDisk(
          leaf,
          () -> {
            Status.await(cluster.leader(), "a copy out of sync", status -> !status.isInSync());
            traffic.awaitProgress(cluster.aggregators());
            return null;
          });
    });
  }

  @Test
  void theLeaderRunsOutOfDisk() throws Exception {
    requireNamespaces();
    expectedErrors.add(DISK_FULL);
    withstand(traffic -> {
      Member leader = cluster.leader();
      List<Member> others = Cluster.without(cluster.aggregators(), leader);
      onAFullDisk(
          leader,
          () -> {
            assertDefinitionsSpread(others);
            traffic.awaitProgress(others);
            return null;
          });
    });
  }

  /** They start again at once, at their addresses, before anyone has missed them. */
  @Test
  void aLeafAndTheLeaderLoseTheirFolders() throws Exception {
    withstand(_ -> {
      for (Member member : List.of(cluster.busiestLeaf(), cluster.leader())) {
        member.kill();
        try (Stream<Path> entries = Files.list(member.data())) {
          for (Path entry : entries.toList()) {
            Folders.delete(entry);
          }
        }
      }
    });
  }

  /**
   * Recovery finds the damage to a checkpoint. That to a segment of a database without writes is
   * found only when the copy takes over and is read.
   */
  @Test
  void aLeafReturnsWithCorruptFiles() throws Exception {
    try (Connection connection = cluster.connect()) {
      Sql.execute(
          connection,
          "CREATE DATABASE archive PARTITIONS 3",
          "CREATE TABLE archive.t (id INT PRIMARY KEY)",
          IntStream.range(0, 3000)
              .mapToObj(id -> "(" + id * id + ")")
              .collect(Collectors.joining(",", "INSERT INTO archive.t VALUES ", "")),
          "OPTIMIZE TABLE archive.t FULL");
    }
    Map<Path, byte[]> damaged = new HashMap<>();
    withstand(traffic -> {
      Member leaf = cluster.busiestLeaf();
      leaf.kill();
      awaitWorkWithout(leaf, traffic);
      Map<Path, Long> sizes = Folders.fileSizes(leaf.data());
      // The kill may have left a file that was only just created.
      List<Path> files = sizes.keySet().stream().filter(file -> sizes.get(file) > 0).toList();
      List<Path> segments =
          files.stream().filter(file -> file.toString().endsWith(".segment")).toList();
      assertThat(segments).isNotEmpty();
      for (Path file : segments) {
        damaged.put(file, flipABitOfContent(file));
      }
      Damage.FLIPPED_BIT.apply(
          files.stream().filter(file -> file.endsWith("checkpoint")).findFirst().orElseThrow(),
          RANDOM);
    });
    for (Map.Entry<Path, byte[]> file : damaged.entrySet()) {
      await(file.getKey() + " replaced")
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() ->
              Files.notExists(file.getKey())
                  || !Arrays.equals(Files.readAllBytes(file.getKey()), file.getValue()));
    }
    try (Connection connection = cluster.connect()) {
      Sql.execute(connection, "DROP DATABASE archive");
    }
  }

  /** Passes over zeros: a change to the padding is harmless, and no checksum notices it. */
  private static byte[] flipABitOfContent(Path segment) throws IOException {
    byte[] bytes = Files.readAllBytes(segment);
    int at = bytes.length / 2;
    while (at > 0 && bytes[at] == 0) {
      at--;
    }
    bytes[at] ^= 1;
    Files.write(segment, bytes);
    return bytes;
  }

  @Test
  void allNodesAreKilledAndReturnAtOtherAddresses() throws Exception {
    withstand(_ -> {
      cluster.close();
      for (Member member : cluster.members()) {
        member.changePort();
        if (member.host() instanceof PrivateHost host) {
          network.renumber(host);
        }
      }
    });
  }

  @Test
  @Slow
  void aRollingRestartFailsNoStatementOnTheAggregatorsThatStayUp() throws Exception {
    for (Member member : cluster.members()) {
      Status.await(
          cluster.leader(), "leave to stop " + member, status -> status.canStop(member.address()));
      try (Traffic traffic = WORKLOAD.start(cluster.aggregators())) {
        try {
          traffic.awaitProgress(cluster.aggregators());
          member.stop();
          traffic.awaitProgress(Cluster.without(cluster.aggregators(), member));
        } finally {
          repair();
        }
        traffic.awaitProgress(cluster.aggregators());
        assertThat(traffic.refusals())
            .as("errors while %s restarted", member)
            .allMatch(refusal -> refusal.aggregator().equals(member));
      }
    }
    verify();
  }

  private void withstand(Fault fault) throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      Traffic traffic = WORKLOAD.start(cluster.aggregators());
      try (traffic) {
        traffic.awaitProgress(cluster.aggregators());
        // Not a wait for anything: the pause picks the moment.
        Thread.sleep(RANDOM.nextInt(MAX_DELAY_MILLIS));
        try {
          fault.strike(traffic);
        } finally {
          repair();
        }
        traffic.awaitProgress(cluster.aggregators());
      }
      verify();
      assertThat(traffic.refusals())
          .as("errors other than %s", expectedErrors)
          .filteredOn(refusal ->
              !Failure.isDisconnection(refusal.error())
                  && !expectedErrors.contains(refusal.error().getErrorCode()))
          .isEmpty();
    }
  }

  private static void verify() throws SQLException {
    WORKLOAD.settle(cluster.aggregators().get(RANDOM.nextInt(3)));
    Copies.assertEqual(cluster);
  }

  /** Only what the test has stopped is started again: no node may exit by itself. */
  private static void repair() throws Exception {
    if (network != null) {
      network.heal();
    }
    List<String> exited = new ArrayList<>();
    for (Member member : cluster.members()) {
      if (member.process().process().isAlive()) {
        member.process().signal("CONT");
      } else {
        if (!member.process().wasStopped()) {
          exited.add(member.process().output());
        }
        member.launch();
      }
    }
    cluster.awaitWhole();
    assertThat(exited).as("nodes that exited by themselves").isEmpty();
  }

  private static void awaitWorkWithout(Member lost, Traffic traffic) throws Exception {
    List<Member> others = Cluster.without(cluster.aggregators(), lost);
    Status.await(others.getFirst(), lost + " offline", status -> !status.isOnline(lost.address()));
    traffic.awaitProgress(others);
    assertDefinitionsSpread(others);
  }

  private static void assertDefinitionsSpread(List<Member> aggregators) throws SQLException {
    String table = "made_" + Long.toUnsignedString(RANDOM.nextLong(), 36);
    try (Connection one = aggregators.getFirst().connect("books");
        Connection other = aggregators.getLast().connect("books")) {
      Sql.execute(one, "CREATE TABLE " + table + " (a INT)");
      assertThat(Sql.rows(other, "SHOW TABLES")).contains(List.of(table));
      Sql.execute(other, "DROP TABLE " + table);
    }
  }

  private static void onAFullDisk(Member member, Callable<?> meanwhile) throws Exception {
    Path ballast = member.data().resolve("ballast");
    try {
      assertThatThrownBy(
              () -> {
                try (OutputStream out = Files.newOutputStream(ballast)) {
                  byte[] block = new byte[1 << 20];
                  for (int written = 0; written <= DISK_MEGABYTES; written++) {
                    out.write(block);
                  }
                }
              })
          .isInstanceOf(IOException.class);
      meanwhile.call();
    } finally {
      Files.delete(ballast);
    }
  }

  private static List<Host> hostsOf(List<Member> members) {
    return members.stream().map(Member::host).toList();
  }

  private static void requireNamespaces() {
    if (obstacle.isPresent()) {
      throw Tool.skipped(obstacle.get());
    }
  }
}
