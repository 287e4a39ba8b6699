package io.teraleaf.cluster;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.Executor;
import io.teraleaf.storage.StorageOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node on a simulated disk and network, through all of its lives. */
final class SimulatedNode implements AutoCloseable {
  static final Path FOLDER = Path.of("/data");

  private static final StorageOptions STORAGE =
      StorageOptions.DEFAULT.withRows(512, 64).withoutBackground();

  private final SimulatedNetwork network;
  private final Consensus.Factory consensus;
  private final Timing timing;
  private final Executor executor;
  volatile SimulatedDisk disk;
  volatile SimulatedNetwork.Endpoint endpoint;
  Role role;
  Address address;
  List<Address> join;
  String secret = "secret";
  Duration clockOffset = Duration.ZERO;
  Duration redundancyDelay = Duration.ofMinutes(5);
  private volatile @Nullable ClusterNode node;
  private volatile boolean running;

  SimulatedNode(
      SimulatedNetwork network,
      Consensus.Factory consensus,
      Timing timing,
      Executor executor,
      long seed,
      Role role,
      Address address,
      List<Address> join) {
    this.network = network;
    this.consensus = consensus;
    this.timing = timing;
    this.executor = executor;
    this.disk = new SimulatedDisk(seed);
    this.endpoint = network.endpoint();
    this.role = role;
    this.address = address;
    this.join = join;
  }

  ClusterNode start() {
    endpoint = network.endpoint();
    MemoryBudget memory = MemoryBudget.root("storage", 256L << 20);
    node =
        ClusterNode.start(
            new ClusterConfig(
                FOLDER,
                role,
                address,
                Optional.empty(),
                join,
                secret,
                address.toString(),
                "",
                Processors.of(2),
                redundancyDelay,
                STORAGE,
                memory,
                MemoryBudget.root("rowstore tables", 1L << 30),
                timing),
            disk,
            InstantSource.offset(InstantSource.system(), clockOffset),
            endpoint,
            consensus,
            executor);
    running = true;
    return node;
  }

  ClusterNode node() {
    return requireNonNull(node);
  }

  Aggregator aggregator() {
    return node().aggregator().orElseThrow();
  }

  boolean hasStarted() {
    return node != null;
  }

  /** Neither closed, killed nor frozen. */
  boolean isRunning() {
    return running && !endpoint.isFrozen();
  }

  /** From this moment nothing that the node does reaches its disk or another node. */
  void kill() {
    running = false;
    // Or it could still tell the others that its disk has failed.
    endpoint.freeze();
    disk.crash();
    endpoint.close();
  }

  /** Cuts the power and keeps what survives for the next start. */
  void powerOff() {
    kill();
    close();
    disk = disk.afterPowerLoss();
  }

  List<Path> filesUnder(String folder) {
    return disk.files().stream().filter(file -> file.startsWith(FOLDER.resolve(folder))).toList();
  }

  @Override
  public void close() {
    running = false;
    if (node != null) {
      node.close();
    }
  }
}
