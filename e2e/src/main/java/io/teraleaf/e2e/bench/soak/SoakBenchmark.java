package io.teraleaf.e2e.bench.soak;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.workload.Copies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the soak. A lost write or a wrong answer ends it at once, and leaves the nodes' folders. */
@Command(
    name = "soak",
    description = "Runs a mixed load among faults, and checks that nothing is lost or piles up.")
public final class SoakBenchmark extends Benchmark {
  /** Snapshot too old, outcome unknown, deadlock, rolled back, and unavailable. */
  private static final Set<Integer> EXPECTED_ERRORS = Set.of(1020, 1180, 1213, 1402, 1429);

  private static final int MIN_ROWS = 1000;

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "The least time under load. The last round of events is completed.")
  int minutes = 30;

  @Option(
      names = "--rows",
      paramLabel = "N",
      converter = RowCount.class,
      description = "Live rows of the large table.")
  long rows = 1_000_000;

  @Option(
      names = "--pause",
      paramLabel = "MILLIS",
      description = "A writer's rest after each step. Readers rest ten times as long.")
  int pauseMillis = 25;

  @Option(
      names = "--calm",
      paramLabel = "SECONDS",
      description = "The time from the end of an event to the sample before the next.")
  int calmSeconds = 10;

  @Option(names = "--heap", paramLabel = "MB", description = "The Java heap of each node.")
  int heapMegabytes = 512;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (rows < MIN_ROWS || minutes < 0 || pauseMillis < 0 || calmSeconds < 0) {
      System.err.println("--rows takes a number from 1000, and the times one from 0");
      return 2;
    }
    if (!Files.exists(Path.of("/proc/self/maps"))) {
      System.err.println("Sampling the nodes needs Linux");
      return 2;
    }
    Path nodes = folder().resolve("soak");
    Path csv = folder().resolve("soak.csv");
    Folders.delete(nodes);
    Files.createDirectories(nodes);
    Findings findings = new Findings();
    boolean passed;
    try (Cluster cluster = new Cluster(nodes, this::node)) {
      for (Role role : List.of(Role.AGGREGATOR, Role.LEAF)) {
        for (int count = 0; count < 3; count++) {
          cluster.add(role, Host.LOCAL);
        }
      }
      cluster.start();
      passed = soak(cluster, new Samples(csv), findings);
    }
    System.out.printf(
        "%n%s%n%s live rows, seed %d. Sizes are medians of the last third of the samples, which are in %s.%nMachine, shared by all nodes and clients: %s.%n",
        findings.markdown(), Figures.count((double) rows), seed, csv, Machine.describe());
    if (!passed) {
      System.err.println("The nodes' folders, logs and heap histograms stay in " + nodes);
      return 1;
    }
    Folders.delete(nodes);
    return 0;
  }

  /**
   * The heap is touched at the start, so that resident memory shows what grows outside it. Segments
   * and buffers are small, so that flushes and merges are always under way.
   */
  private NodeCommand node(Path data) {
    String variable = "TERALEAF_JAVA_OPTS";
    return NodeCommand.of(Checkout.launcher(), data)
        .withFlag("--segment-rows", 65_536)
        .withFlag("--buffer-rows", 2048)
        .withVariable(
            variable,
            "-Xms%1$dm -Xmx%1$dm -XX:+AlwaysPreTouch %2$s"
                .formatted(heapMegabytes, System.getenv().getOrDefault(variable, "")));
  }

  private boolean soak(Cluster cluster, Samples samples, Findings findings)
      throws IOException, InterruptedException, SQLException {
    Random seeds = new Random(seed);
    Load load;
    try (Connection connection = cluster.connect()) {
      load = new Load(connection, rows);
    }
    Events events = new Events(cluster, load.ledger(), new Random(seeds.nextLong()));
    Instant start = Instant.now();
    Traffic traffic = load.start(cluster.aggregators(), Duration.ofMillis(pauseMillis), seeds);
    try (traffic) {
      do {
        for (Events.Event event : Events.Event.values()) {
          Thread.sleep(Duration.ofSeconds(calmSeconds));
          Duration elapsed = Duration.between(start, Instant.now());
          samples.take(cluster, elapsed);
          System.err.printf(
              "%d:%02d  %,d steps, %,d errors; next: %s%n",
              elapsed.toMinutes(),
              elapsed.toSecondsPart(),
              traffic.completedSteps(),
              traffic.refusals().size(),
              event);
          events.run(event, traffic);
        }
      } while (Duration.between(start, Instant.now()).toMinutes() < minutes);
    }
    long ranMinutes = Duration.between(start, Instant.now()).toMinutes();
    load.settle(cluster.aggregators().getLast());
    int copies = Copies.assertEqual(cluster, Load.SEEK);
    findings.addOutcome(
        "%d minutes, %d events, %d kills".formatted(ranMinutes, events.count(), events.kills()),
        Figures.count((double) load.ledger().storedRows()) + " rows stored",
        copies + " copies compared",
        "none lost",
        "none lost",
        true);
    List<String> unexpected =
        traffic.refusals().stream()
            .filter(refusal -> !isExplained(refusal, events.spared()))
            .map(Traffic.Refusal::toString)
            .toList();
    unexpected.stream().distinct().limit(20).forEach(System.err::println);
    findings.addFailures(
        "Errors that no failover or conflict explains",
        unexpected.size(),
        traffic.completedSteps(),
        "longest stall " + Figures.duration(traffic.longestStall().toMillis() / 1e3));
    return samples.judge(events.spared(), findings) && unexpected.isEmpty();
  }

  /** No client may lose an aggregator that is never killed. */
  private static boolean isExplained(Traffic.Refusal refusal, List<Member> spared) {
    return Failure.isDisconnection(refusal.error())
        ? !spared.contains(refusal.aggregator())
        : EXPECTED_ERRORS.contains(refusal.error().getErrorCode());
  }
}
