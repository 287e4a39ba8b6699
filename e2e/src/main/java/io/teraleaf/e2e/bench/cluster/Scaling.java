package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.bench.Case;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.Programs;
import io.teraleaf.e2e.trades.Trades;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Scans the same rows on two leaves, each bound to one processor, and on one of these leaves. */
final class Scaling {
  private static final double TARGET = 1.7;
  private static final Pattern ALLOWED_PROCESSORS = Pattern.compile("Cpus_allowed:\\s*(\\S+)");

  private Scaling() {}

  static void run(Bench bench) throws IOException, InterruptedException, SQLException {
    List<Integer> processors = allowedProcessors();
    if (processors.size() < 2) {
      throw new IOException("The scan needs two processors");
    }
    try (Cluster cluster = bench.newCluster()) {
      cluster.add(Role.AGGREGATOR, Host.LOCAL);
      cluster.add(Role.LEAF, Host.onProcessor(processors.getFirst()));
      cluster.start();
      try (Connection one = cluster.connect();
          Connection two = cluster.connect()) {
        Sql.execute(one, "CREATE DATABASE one_leaf", "USE one_leaf");
        cluster.add(Role.LEAF, Host.onProcessor(processors.get(1))).launch();
        cluster.awaitWhole();
        Sql.execute(two, "CREATE DATABASE two_leaves", "USE two_leaves");
        bench.loadTrades(one, "one_leaf", bench.rows());
        bench.loadTrades(two, "two_leaves", bench.rows());
        BigDecimal medianPrice = Trades.medianPrice(bench.seed(), bench.rows());
        try (var kernel = new PinnedKernel(bench.seed(), bench.rows(), processors.subList(0, 2))) {
          for (Case work : List.of(Case.COUNT, Case.SUM, Case.FILTERED_SUM)) {
            compare(bench, work, work.query(medianPrice).orElseThrow(), one, two, kernel);
          }
        }
        Status status = cluster.status();
        Bench.require(
            cluster.leaves().stream()
                .map(leaf -> status.primariesOn(leaf.address()))
                .toList()
                .equals(List.of(2L, 1L)),
            "The partitions are not one to a leaf: " + status.primaries());
      }
    }
  }

  private static void compare(
      Bench bench, Case work, String query, Connection one, Connection two, PinnedKernel kernel)
      throws InterruptedException, SQLException {
    // A leaf compiles on the processor that it scans with, so it takes longer to warm up.
    Duration warmUp = bench.warmUp().multipliedBy(2);
    var onOne = new Timing<>(warmUp, () -> Sql.rows(one, query));
    var onTwo = new Timing<>(warmUp, () -> Sql.rows(two, query));
    Bench.require(onOne.answer().equals(onTwo.answer()), "Answers differ for " + query);
    Duration kernelWarmUp = work == Case.COUNT ? bench.warmUp().dividedBy(3) : Duration.ZERO;
    var bareOnOne = new Timing<>(kernelWarmUp, () -> kernel.topTenOn(1));
    var bareOnTwo = new Timing<>(kernelWarmUp, () -> kernel.topTenOn(2));
    Bench.require(
        work != Case.COUNT || bareOnTwo.answer().equals(onTwo.answer()),
        "The bare kernel's answer differs");
    Timing.measure(bench.measured(), List.of(onTwo, onOne, bareOnTwo, bareOnOne));
    bench
        .findings()
        .addRate(
            "Two one-core leaves: " + work.title,
            bench.rows() / onTwo.seconds(),
            "one leaf",
            bench.rows() / onOne.seconds(),
            TARGET);
    // Two leaves wait for the slower processor, so a host's slow spells cost them more than one.
    bench
        .findings()
        .addRate(
            "The fastest run of each",
            bench.rows() / onTwo.fastestSeconds(),
            "one leaf",
            bench.rows() / onOne.fastestSeconds());
    bench
        .findings()
        .addRate(
            "The bare counting kernel on the two cores, in the same turns",
            bench.rows() / bareOnTwo.seconds(),
            "one core",
            bench.rows() / bareOnOne.seconds());
  }

  private static List<Integer> allowedProcessors() throws IOException {
    String mask = Programs.find(ALLOWED_PROCESSORS, Files.readString(Path.of("/proc/self/status")));
    BigInteger allowed = new BigInteger(mask.replace(",", ""), 16);
    return IntStream.range(0, allowed.bitLength()).filter(allowed::testBit).boxed().toList();
  }
}
