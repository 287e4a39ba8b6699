package io.teraleaf.server.information;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.LeafCoverage;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.server.metrics.Readings;
import io.teraleaf.server.metrics.Unhurried;
import io.teraleaf.storage.index.IndexCoverage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** How far each leaf has the indexes that are partial or on their way. */
public final class IndexMetrics {
  private static final List<String> LABELS = List.of("database", "table", "index", "leaf");
  private static final int MAX_TARGET_CHARACTERS = 256;

  /** Well within the ten seconds that Prometheus gives a scrape by default. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Unhurried<List<LeafCoverage>> coverage;

  public IndexMetrics(Aggregator aggregator) {
    coverage =
        new Unhurried<>(
            () ->
                CoverageListing.of(
                        aggregator,
                        index -> index.condition() != null || !index.isBuiltInBackground())
                    .filter(each -> each.coverage() != null)
                    .toList(),
            List.of(),
            PATIENCE);
  }

  public void read(Readings out) {
    List<LeafCoverage> known = coverage.get();
    out.gauges(
        "index_rows_covered",
        LABELS,
        series(known, IndexCoverage::coveredRows),
        "Rows that a partial index has.");
    out.gauges(
        "index_rows_pending",
        LABELS,
        series(known, IndexCoverage::pendingRows),
        "Rows that it has yet to take or give up.");
    out.gauges(
        "index_size_bytes",
        LABELS,
        series(known, IndexCoverage::bytes),
        "Its size, on disk or in a rowstore's memory.");
    out.gauges(
        "index_build_progress_ratio",
        LABELS,
        series(known, IndexCoverage::progress),
        "How near it is to its target, from 0 to 1.");
    Map<List<String>, Double> targets = new LinkedHashMap<>();
    known.forEach(each -> targets.put(labels(each, targetOf(each.index())), 1.0));
    out.gauges(
        "index_target_info",
        List.of("database", "table", "index", "target"),
        targets,
        "Its condition, as a label.");
  }

  private static String targetOf(IndexSchema index) {
    String text = CoverageListing.targetOf(index);
    return text.codePointCount(0, text.length()) <= MAX_TARGET_CHARACTERS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_TARGET_CHARACTERS));
  }

  private static Map<List<String>, Double> series(
      List<LeafCoverage> all, ToDoubleFunction<IndexCoverage> figure) {
    Map<List<String>, Double> series = new LinkedHashMap<>();
    for (LeafCoverage each : all) {
      series.put(
          labels(each, each.leaf().address().toString()),
          figure.applyAsDouble(requireNonNull(each.coverage())));
    }
    return series;
  }

  private static List<String> labels(LeafCoverage each, String last) {
    return List.of(each.table().database(), each.table().name(), each.index().name(), last);
  }
}
