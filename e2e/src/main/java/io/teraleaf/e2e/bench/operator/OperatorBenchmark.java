package io.teraleaf.e2e.bench.operator;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.kubernetes.DatabaseCluster;
import io.teraleaf.e2e.kubernetes.Kubernetes;
import io.teraleaf.e2e.kubernetes.RowWriter;
import io.teraleaf.e2e.kubernetes.TestNamespace;
import io.teraleaf.e2e.node.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures the operator on real pods. The report goes to stdout, progress to stderr. */
@Command(
    name = "operator",
    description = "Measures a cluster's start, its rolling upgrade, and the operator's memory.")
public final class OperatorBenchmark implements Callable<Integer> {
  private static final double START_TARGET_SECONDS = 60;
  private static final double STALL_TARGET_SECONDS = 5;
  private static final long MEMORY_TARGET_BYTES = 300_000_000;

  private final Findings findings = new Findings();

  @Option(names = "--rounds", paramLabel = "N", description = "Starts, and upgrades.")
  int rounds = 3;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (rounds < 1) {
      System.err.println("--rounds takes a number from 1");
      return 2;
    }
    try (Kubernetes kubernetes = Kubernetes.open()) {
      double[] starts = new double[rounds];
      for (int round = 0; round < rounds; round++) {
        starts[round] = secondsToReady(kubernetes);
      }
      findings.addWorstTime(
          "The minimal example, from apply to Ready", starts, "", START_TARGET_SECONDS);
      measureUpgrades(kubernetes);
      findings.addPeakSize(
          "The operator's peak resident memory",
          kubernetes.operator().peakMemoryBytes(),
          "through all of the above",
          MEMORY_TARGET_BYTES);
    }
    System.out.printf(
        "%n%s%nMachine, shared by Kubernetes, all pods and the client: %s.%n",
        findings.markdown(), Machine.describe());
    return 0;
  }

  private static double secondsToReady(Kubernetes kubernetes)
      throws IOException, InterruptedException, SQLException {
    try (TestNamespace namespace = kubernetes.newNamespace("start");
        DatabaseCluster cluster = kubernetes.cluster(namespace, "minimal")) {
      long started = System.nanoTime();
      namespace.apply(Files.readString(Checkout.root().resolve("crds/examples/minimal.yaml")));
      cluster.awaitCondition("Ready", "True", ".*");
      double seconds = (System.nanoTime() - started) / 1e9;
      cluster.execute("CREATE DATABASE proof REPLICAS 2");
      return seconds;
    }
  }

  private void measureUpgrades(Kubernetes kubernetes)
      throws IOException, InterruptedException, SQLException {
    List<String> images = List.of(kubernetes.nextNodeImage(), kubernetes.images().node());
    double[] stalls = new double[rounds];
    double[] durations = new double[rounds];
    try (TestNamespace namespace = kubernetes.newNamespace("upgrade");
        DatabaseCluster cluster = kubernetes.cluster(namespace, "upgraded")) {
      cluster.apply("{copies: 2, aggregators: {count: 3}, leaves: {count: 2}}");
      cluster.awaitSettled();
      cluster.execute("CREATE DATABASE bench");
      try (RowWriter writer = RowWriter.start(cluster, "bench.written")) {
        for (int round = 0; round < rounds; round++) {
          long started = System.nanoTime();
          upgrade(cluster, images.get(round % 2));
          durations[round] = (System.nanoTime() - started) / 1e9;
          writer.awaitProgress();
          stalls[round] = writer.takeLongestStall().toNanos() / 1e9;
          writer.verify();
        }
        findings.addWorstTime(
            "Longest stall of writes in a rolling upgrade",
            stalls,
            "an upgrade takes %s; none of %s acknowledged rows lost; %d statements failed"
                .formatted(
                    Figures.duration(Figures.median(durations)),
                    Figures.count((double) writer.acknowledgedRows()),
                    writer.failedStatements()),
            STALL_TARGET_SECONDS);
      }
    }
  }

  private static void upgrade(DatabaseCluster cluster, String image)
      throws IOException, InterruptedException {
    cluster.edit("image: '" + image + "'");
    cluster.awaitSettled();
    if (!cluster.pods().values().stream()
        .allMatch(pod -> pod.getSpec().getContainers().getFirst().getImage().equals(image))) {
      throw new IllegalStateException("A pod was not upgraded to " + image);
    }
  }
}
