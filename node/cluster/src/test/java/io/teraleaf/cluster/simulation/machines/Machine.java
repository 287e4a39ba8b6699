package io.teraleaf.cluster.simulation.machines;

import io.teraleaf.cluster.ClusterNode;
import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.SimulatedProcess;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.spill.SpillFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A disk, a wall clock and a place in the network, on which one node runs life after life. */
public final class Machine {
  static final Path FOLDER = Path.of("/data");
  public static final Path PARTITIONS = FOLDER.resolve("partitions");

  private static final System.Logger LOG = System.getLogger("Disk");
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration RESTART_DELAY = Duration.ofSeconds(1);

  /** Leases allow for ten percent between two clocks. */
  private static final double MAX_DRIFT = 0.03;

  /**
   * One start of the node.
   *
   * @param stopping whether it has been told to stop
   */
  public record Life(
      SimulatedProcess process,
      ClusterNode node,
      io.teraleaf.execution.Executor executor,
      AtomicBoolean stopping) {
    public Aggregator aggregator() {
      return node.aggregator().orElseThrow();
    }

    /** Runs work in the process. Empty if it fails as a statement might, or is not done in time. */
    public <T> Optional<T> call(Duration patience, Supplier<T> work) {
      CompletableFuture<Optional<T>> result = new CompletableFuture<>();
      process.start(
          "call",
          () -> {
            try {
              result.complete(Optional.of(work.get()));
            } catch (SqlException e) {
              Scheduler.note("a call fails: " + e.getMessage());
              result.complete(Optional.empty());
            }
          });
      Scheduler.get().after(patience.toNanos(), () -> result.complete(Optional.empty()));
      return result.join();
    }
  }

  private final Site site;
  private final String name;
  private final Role role;
  private final double clockRate = 1 + Scheduler.random().nextDouble(-MAX_DRIFT, MAX_DRIFT);
  private Address address;
  private int moves;
  private boolean wiped;
  private UUID nodeId = new UUID(0, 0);
  private SimulatedDisk disk = new SimulatedDisk(Scheduler.random().nextLong());
  private long capacityBytes = Long.MAX_VALUE;
  private double longestSyncMillis;
  private Duration clockOffset = Duration.ZERO;
  private SimulatedProcess process;
  private Port port;
  private Life life;
  private final Semaphore diskCalls = new Semaphore(0);

  Machine(Site site, String name, Role role) {
    this.site = site;
    this.name = name;
    this.role = role;
    address = new Address(name, 1);
    restoreDisk();
  }

  public String name() {
    return name;
  }

  public Role role() {
    return role;
  }

  public Address address() {
    return address;
  }

  /** Of the last node that has started here. */
  public UUID nodeId() {
    return nodeId;
  }

  /** Whether its node takes itself for the cluster's leader. */
  public boolean leads() {
    return finds(
        node -> node.aggregator().flatMap(own -> own.directory().leader().local()).isPresent());
  }

  boolean isReady() {
    return finds(ClusterNode::isReady);
  }

  /** Asks within the process, which has its own clock and may be frozen. */
  private boolean finds(Predicate<ClusterNode> question) {
    return life()
        .flatMap(own -> own.call(Duration.ofMillis(1), () -> question.test(own.node())))
        .orElse(false);
  }

  public SimulatedDisk disk() {
    return disk;
  }

  public SimulatedProcess process() {
    return process;
  }

  /** Empty until the node has started. */
  public Optional<Life> life() {
    return Optional.ofNullable(life);
  }

  /** Starts the node in the background, and again for as long as it refuses to. */
  public void start() {
    site.wires().setPowered(name, true);
    process = Scheduler.get().newProcess(name, clockRate);
    port = new Port(site.wires(), name, address, process);
    disk.limitCapacity(capacityBytes);
    disk.beforeEachCall(this::takeTime);
    process.start("main", this::runNode);
  }

  private void runNode() {
    var executor =
        new io.teraleaf.execution.Executor(
            2,
            MemoryBudget.root("queries", 256L << 20),
            new SpillFolder(new SimulatedDisk(0), Path.of("/spill"), () -> Long.MAX_VALUE));
    while (life == null) {
      try {
        ClusterNode node =
            ClusterNode.start(
                site.configOf(this), disk, this::wallTime, port, site.consensus(), executor);
        nodeId = node.id();
        life = new Life(process, node, executor, new AtomicBoolean());
      } catch (SqlException e) {
        Scheduler.note("does not start: " + e.getMessage());
        Waits.pause(RESTART_DELAY);
        port = new Port(site.wires(), name, address, process);
      }
    }
    site.onStarted(life);
  }

  private Instant wallTime() {
    return START.plusNanos(Scheduler.now()).plus(clockOffset);
  }

  private void takeTime(SimulatedDisk.Call call, Path path) {
    LOG.log(System.Logger.Level.DEBUG, () -> call + " " + path);
    switch (call) {
      case SYNC, SYNC_DIRECTORY, TRUNCATE -> {
        diskCalls.release();
        Waits.pause(Chance.millis(0.1, longestSyncMillis));
      }
      case CREATE, APPEND, RENAME, DELETE -> Waits.pause(Chance.millis(0.01, 0.1));
      case MAP, LIST, CREATE_DIRECTORIES -> {}
    }
  }

  /** Waits, for at most a second, until the node begins that many more syncs. */
  public void awaitSyncs(int count) {
    diskCalls.drainPermits();
    try {
      var _ = diskCalls.tryAcquire(count, 1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** As {@code kill -9}: its connections are closed, and what it wrote stays. */
  public void kill() {
    end();
    port.close();
    disk = disk.afterKill();
  }

  /** Nobody is told, and unsynced writes are kept, lost or torn. */
  public void cutPower() {
    end();
    port.vanish();
    site.wires().setPowered(name, false);
    disk = disk.afterPowerLoss();
  }

  private void end() {
    process.kill();
    life = null;
  }

  /** For a node that is not running. */
  public void wipe() {
    disk = new SimulatedDisk(Scheduler.random().nextLong());
    wiped = true;
  }

  boolean wasWiped() {
    return wiped;
  }

  /** For a node that is not running. */
  public void changeAddress() {
    address = new Address(name + "-" + ++moves, 1);
  }

  public void setClockOffset(Duration offset) {
    clockOffset = offset;
  }

  public void leaveRoom(long bytes) {
    capacityBytes = disk.usedBytes() + bytes;
    disk.limitCapacity(capacityBytes);
  }

  public void slowDisk(double longestMillis) {
    longestSyncMillis = longestMillis;
  }

  /** Ends {@link #leaveRoom}, {@link #slowDisk} and any failing of calls. */
  public void restoreDisk() {
    capacityBytes = Long.MAX_VALUE;
    longestSyncMillis = 3;
    disk.heal();
  }

  @Override
  public String toString() {
    return name;
  }
}
