package io.teraleaf.cluster.simulation.machines;

import io.teraleaf.cluster.ClusterConfig;
import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.cluster.consensus.SimulatedConsensus;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.storage.StorageOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The machines of one cluster. The seed picks their roles and settings. */
public final class Site {
  /** How many nodes have each role. */
  private record Layout(int both, int aggregators, int leaves) {}

  private static final List<Layout> LAYOUTS =
      List.of(
          new Layout(0, 3, 3),
          new Layout(0, 3, 2),
          new Layout(3, 0, 0),
          new Layout(1, 2, 2),
          new Layout(0, 1, 3),
          new Layout(0, 2, 3),
          new Layout(1, 0, 2));

  private static final Duration ELECTION_TIMEOUT = Duration.ofMillis(750);

  private final Wires wires = new Wires();
  private final List<Machine> machines = new ArrayList<>();
  private final Consensus.Factory consensus = new SimulatedConsensus(ELECTION_TIMEOUT);
  private final Duration redundancyDelay = Duration.ofSeconds(Chance.oneOf(List.of(2, 300)));

  /** So small that a few dozen rows cause segments, flushes, merges and checkpoints. */
  private final StorageOptions storage =
      StorageOptions.DEFAULT
          .withRows(Chance.between(16, 128), Chance.between(4, 16))
          .withBytes(1 << 20, 1 << 20, Chance.oneOf(List.of(1 << 10, 8 << 10, 1 << 20)))
          .withTimes(Duration.ofSeconds(30), Duration.ofSeconds(Chance.between(1, 5)));

  /** The small one has writers flush buffers, also for a follower, to get memory. */
  private final long storageBytes = Chance.oneIn(4) ? 256 << 10 : 256 << 20;

  private Consumer<Machine.Life> onStarted = _ -> {};

  public Site() {
    Layout layout = Chance.oneOf(LAYOUTS);
    Scheduler.note(
        layout
            + ", redundancy delay "
            + redundancyDelay
            + ", "
            + storageBytes
            + " bytes, "
            + storage);
    IntStream.range(0, layout.both()).forEach(_ -> add(Role.ALL));
    IntStream.range(0, layout.aggregators()).forEach(_ -> add(Role.AGGREGATOR));
    IntStream.range(0, layout.leaves()).forEach(_ -> add(Role.LEAF));
  }

  /** A machine that is yet to be started. */
  public Machine add(Role role) {
    String kind = role == Role.AGGREGATOR ? "agg" : role.name().toLowerCase(Locale.ROOT);
    machines.add(new Machine(this, kind + machines.size(), role));
    return machines.getLast();
  }

  public Wires wires() {
    return wires;
  }

  public StorageOptions storage() {
    return storage;
  }

  public List<Machine> machines() {
    return List.copyOf(machines);
  }

  public List<Machine> aggregators() {
    return machines.stream().filter(machine -> machine.role().isAggregator()).toList();
  }

  public List<Machine> leaves() {
    return machines.stream().filter(machine -> machine.role().isLeaf()).toList();
  }

  /** Puts the machines' names in place of their nodes' ids. */
  public String withNames(String text) {
    String named = text;
    for (Machine machine : machines) {
      named = named.replace(machine.nodeId().toString(), machine.name());
    }
    return named;
  }

  /** Runs for every life of every node from now on, the present ones too. */
  public void onEachLife(Consumer<Machine.Life> action) {
    onStarted = onStarted.andThen(action);
    machines.forEach(machine -> machine.life().ifPresent(action));
  }

  /**
   * Asks any aggregator that is running. Empty if there is none, or as {@link Machine.Life#call}.
   */
  public <T> Optional<T> ask(Duration patience, Function<Aggregator, T> question) {
    List<Machine.Life> running =
        aggregators().stream()
            .flatMap(machine -> machine.life().stream())
            .filter(life -> life.process().isRunning())
            .toList();
    if (running.isEmpty()) {
      return Optional.empty();
    }
    Machine.Life life = Chance.oneOf(running);
    return life.call(patience, () -> question.apply(life.aggregator()));
  }

  Consensus.Factory consensus() {
    return consensus;
  }

  void onStarted(Machine.Life life) {
    onStarted.accept(life);
  }

  ClusterConfig configOf(Machine machine) {
    boolean founds = machine.equals(machines.getFirst()) && !machine.wasWiped();
    List<Address> join =
        aggregators().stream()
            .filter(other -> !founds && !other.equals(machine))
            .map(Machine::address)
            .toList();
    return new ClusterConfig(
        Machine.FOLDER,
        machine.role(),
        machine.address(),
        Optional.empty(),
        join,
        "secret",
        machine.name(),
        "",
        Processors.of(2),
        redundancyDelay,
        storage,
        MemoryBudget.root("storage", storageBytes),
        MemoryBudget.root("rowstore tables", 256L << 20),
        Timing.DEFAULT);
  }
}
