package io.teraleaf.e2e.bench.soak;

import static java.util.Objects.requireNonNull;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.console.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What the nodes hold over time. Each sample also goes to a CSV file at once. */
final class Samples {
  private static final String ALL = "all nodes";

  private final Path csv;
  private final Map<String, Map<Resource, Series>> series = new HashMap<>();

  Samples(Path csv) throws IOException {
    this.csv = Files.writeString(csv, "minute,series,value\n");
  }

  void take(Cluster cluster, Duration elapsed) throws IOException, InterruptedException {
    Map<Resource, Long> sums = new EnumMap<>(Resource.class);
    for (Member node : cluster.members()) {
      Map<Resource, Long> values = Resource.measure(node);
      add(node.toString(), values, elapsed);
      values.forEach((resource, value) -> sums.merge(resource, value, Long::sum));
    }
    sums.keySet().removeIf(resource -> !resource.isOnDisk());
    add(ALL, sums, elapsed);
  }

  private void add(String owner, Map<Resource, Long> values, Duration elapsed) throws IOException {
    List<String> lines = new ArrayList<>();
    values.forEach((resource, value) -> {
      series
          .computeIfAbsent(owner, _ -> new EnumMap<>(Resource.class))
          .computeIfAbsent(resource, Series::new)
          .add(value);
      lines.add(
          String.format(
              Locale.ROOT,
              "%.2f,%s %s,%d",
              elapsed.toMillis() / 60e3,
              owner,
              resource.title,
              value));
    });
    Files.write(csv, lines, StandardOpenOption.APPEND);
  }

  /** Reports on these nodes and on the folders of all, and tells whether everything is level. */
  boolean judge(List<Member> spared, Findings findings) {
    boolean level = true;
    for (String owner :
        Stream.concat(spared.stream().map(Member::toString), Stream.of(ALL)).toList()) {
      for (Map.Entry<Resource, Series> entry : requireNonNull(series.get(owner)).entrySet()) {
        Resource resource = entry.getKey();
        Series samples = entry.getValue();
        findings.addOutcome(
            owner + ": " + resource.title,
            resource.format(samples.later()),
            "middle third " + resource.format(samples.earlier()),
            Figures.percent((double) samples.later() / samples.earlier()),
            "at most " + resource.format(samples.limit()),
            samples.isLevel());
        level &= samples.isLevel();
      }
    }
    return level;
  }
}
