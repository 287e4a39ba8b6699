package io.teraleaf.e2e.bench.fanout;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Case;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Measures, each with real processes, a core's rate, a large leaf's work outside its scan, and the
 * aggregator's work for many leaves. From these it projects a cluster that one machine cannot hold.
 */
@Command(
    name = "fanout",
    description = "Measures the fan-out to many leaves, and projects a trillion rows a second.")
public final class FanoutBenchmark extends Benchmark {

  @Option(names = "--leaves", paramLabel = "N", description = "Leaf processes.")
  int leaves = 16;

  @Option(names = "--leaf-cores", paramLabel = "N", description = "Partitions and threads of each.")
  int leafCores = 28;

  @Option(
      names = "--rows",
      paramLabel = "N",
      converter = RowCount.class,
      description = "Rows of the tables on which a core's rates are measured.")
  long rows = 60_000_000;

  @Option(
      names = "--projected-rows",
      paramLabel = "N",
      converter = RowCount.class,
      description = "Rows of the table that the projection is for.")
  long projectedRows = 57_800_000_000L;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Untimed runs of each query.")
  int warmUpSeconds = 10;

  @Option(names = "--measure", paramLabel = "SECONDS", description = "Timed runs of each query.")
  int measureSeconds = 3;

  private final FanoutReport report = new FanoutReport();

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (leaves < 1 || leafCores < 1 || warmUpSeconds < 0 || measureSeconds < 0) {
      System.err.println(
          "--leaves and --leaf-cores take a number from 1, and --warm-up and --measure one from 0");
      return 2;
    }
    if (!Files.exists(Path.of("/proc/self/schedstat"))) {
      System.err.println("This benchmark needs Linux's CPU times of threads");
      return 2;
    }
    Path folder = folder().resolve("fanout");
    Folders.delete(folder);
    try (Cluster cluster = new Cluster(folder, data -> NodeCommand.of(Checkout.launcher(), data))) {
      cluster.add(Role.AGGREGATOR, Host.LOCAL).changeCommand(withJava("-Xmx2g"));
      cluster.add(Role.LEAF, Host.LOCAL).changeCommand(withJava("-Xmx2g"));
      cluster.start();
      try (Connection connection = cluster.connect()) {
        measure(cluster, connection);
      }
    }
    Folders.delete(folder);
    System.out.print(report.markdown(projectedRows, seed));
    return 0;
  }

  private void measure(Cluster cluster, Connection connection)
      throws IOException, InterruptedException, SQLException {
    Meter meter = new Meter(Duration.ofSeconds(warmUpSeconds), Duration.ofSeconds(measureSeconds));
    // In many small partitions, sorted rows would have far shorter runs than in a large table.
    Sql.execute(
        connection,
        "CREATE DATABASE shuffled PARTITIONS " + leafCores,
        "CREATE DATABASE sorted PARTITIONS 2");
    TopTen shuffled = loadTrades(connection, "shuffled", Case.COUNT);
    TopTen sorted = loadTrades(connection, "sorted", Case.SORTED);
    Member leaf = cluster.leaves().getFirst();
    ThreadTimes onShuffled = meter.cpuOf(leaf, shuffled);
    report.addRate(Case.COUNT, rows, onShuffled.total());
    ThreadTimes onSorted = meter.cpuOf(leaf, sorted);
    report.addRate(Case.SORTED, rows, onSorted.total());
    double leafSeconds = measureLargeLeaf(cluster, meter, shuffled, onShuffled.outsideScan());
    Sql.execute(connection, "DROP DATABASE shuffled", "DROP DATABASE sorted");
    startSmallLeaves(cluster);
    SmallLeaves spread = new SmallLeaves(cluster, connection, leafCores, seed);
    Member aggregator = cluster.aggregators().getFirst();
    for (Case work : List.of(Case.COUNT, Case.SORTED)) {
      TopTen query = spread.load(work);
      query.repeat(meter.warmUp());
      ThreadTimes times = meter.cpuOf(aggregator, query);
      double received = meter.receivedBytes(aggregator, query);
      double rate = rows / (work == Case.SORTED ? onSorted : onShuffled).total();
      report.addAggregator(
          work,
          times.busiest(),
          new Projection(rate, leafSeconds, times.total(), received, leaves, leafCores));
    }
  }

  private TopTen loadTrades(Connection connection, String database, Case work) throws SQLException {
    TopTen query = TopTen.load(connection, database, work, SymbolLines.ofTrades(seed), rows);
    String depth = work == Case.SORTED ? " FULL" : " FLUSH";
    Sql.execute(connection, "OPTIMIZE TABLE " + work.table.sqlName + depth);
    return query;
  }

  /**
   * Gives the CPU time of all but the scan threads. On few cores a scan may end before every thread
   * has had a turn, so what the added threads cost is scaled up to all of them.
   */
  private double measureLargeLeaf(Cluster cluster, Meter meter, TopTen query, double secondsBefore)
      throws IOException, InterruptedException, SQLException {
    Member leaf = cluster.leaves().getFirst();
    leaf.kill();
    leaf.changeCommand(command -> command.withFlag("--scan-threads", leafCores));
    leaf.launch();
    cluster.awaitWhole();
    query.repeat(meter.warmUp());
    double seconds = meter.cpuOf(leaf, query).outsideScan();
    double threads = Meter.scanningThreads(leaf, query);
    double scaled = seconds + Math.max(0, seconds - secondsBefore) * (leafCores / threads - 1);
    report.addLeaf(leafCores, seconds, threads, scaled);
    return scaled;
  }

  /** They are not measured, so they are set up to take little from the aggregator's machine. */
  private void startSmallLeaves(Cluster cluster) throws IOException, InterruptedException {
    System.err.println("Starting " + leaves + " leaves");
    while (cluster.leaves().size() < leaves) {
      cluster.add(Role.LEAF, Host.LOCAL);
    }
    for (Member leaf : cluster.leaves()) {
      leaf.kill();
      leaf.changeCommand(withJava("-Xms64m -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"));
      leaf.changeCommand(
          command -> command.withFlag("--scan-threads", 1).withVariable(NodeCommand.WARM_UP, "0s"));
      leaf.launch();
    }
    cluster.awaitWhole();
  }

  private static UnaryOperator<NodeCommand> withJava(String options) {
    String given = System.getenv().getOrDefault("TERALEAF_JAVA_OPTS", "");
    return command -> command.withVariable("TERALEAF_JAVA_OPTS", options + " " + given);
  }
}
