package io.teraleaf.server.information;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.LeafCoverage;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.server.metrics.Readings;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.storage.index.IndexCoverage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far each leaf has each index, as a system table and as metrics. */
public final class CoverageListing {
  private static final List<String> LABELS = List.of("database", "table", "index", "leaf");

  private CoverageListing() {}

  static SystemTable table(Aggregator aggregator) {
    return new ListedTable<LeafCoverage>("INDEX_COVERAGE", () -> of(aggregator, _ -> true))
        .name("TABLE_SCHEMA", each -> each.table().database())
        .name("TABLE_NAME", each -> each.table().name())
        .word("INDEX_NAME", each -> each.index().name())
        .word("LEAF", each -> each.leaf().address().toString())
        .text(
            "TARGET",
            each -> each.index().condition() == null ? "TRUE" : each.index().condition().text())
        .word("STATE", CoverageListing::state)
        .number("ROWS_COVERED", each -> figure(each, IndexCoverage::coveredRows))
        .number("ROWS_PENDING", each -> figure(each, IndexCoverage::pendingRows))
        .number("BYTES", each -> figure(each, IndexCoverage::bytes))
        .number(
            "PROGRESS_PERCENT",
            each -> figure(each, coverage -> (long) (100 * coverage.progress())))
        .word("TIME_ZONE", each -> setting(each, IndexCondition::timeZone))
        .word("DATE_ORDER", each -> setting(each, condition -> condition.dateOrder().name()));
  }

  /** For the indexes that are partial or on their way, so that a scrape asks about no others. */
  public static void read(Aggregator aggregator, Readings out) {
    List<LeafCoverage> known =
        of(aggregator, index -> index.condition() != null || !index.isBuiltInBackground())
            .filter(each -> each.coverage() != null)
            .toList();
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
    for (LeafCoverage each : known) {
      IndexCondition target = each.index().condition();
      targets.put(
          List.of(
              each.table().database(),
              each.table().name(),
              each.index().name(),
              target == null ? "TRUE" : target.text()),
          1.0);
    }
    out.gauges(
        "index_target_info",
        List.of("database", "table", "index", "target"),
        targets,
        "Its condition, as a label.");
  }

  private static Map<List<String>, Double> series(
      List<LeafCoverage> all, ToDoubleFunction<IndexCoverage> figure) {
    Map<List<String>, Double> series = new LinkedHashMap<>();
    for (LeafCoverage each : all) {
      series.put(
          List.of(
              each.table().database(),
              each.table().name(),
              each.index().name(),
              each.leaf().address().toString()),
          figure.applyAsDouble(requireNonNull(each.coverage())));
    }
    return series;
  }

  private static Stream<LeafCoverage> of(Aggregator aggregator, Predicate<IndexSchema> wanted) {
    return aggregator.catalog().databases().values().stream()
        .flatMap(database -> database.tables().values().stream())
        .flatMap(table ->
            table.indexes().stream()
                .filter(wanted)
                .flatMap(index -> aggregator.indexes().coverage(table, index).stream()));
  }

  private static String state(LeafCoverage each) {
    IndexCoverage coverage = each.coverage();
    if (coverage == null) {
      return "unknown";
    }
    if (coverage.pendingRows() == 0) {
      return "complete";
    }
    return coverage.building() || each.index().isBuiltInBackground() ? "building" : "pending";
  }

  private static @Nullable String setting(
      LeafCoverage each, Function<IndexCondition, String> setting) {
    IndexCondition condition = each.index().condition();
    return condition == null ? null : setting.apply(condition);
  }

  private static @Nullable Long figure(LeafCoverage each, ToLongFunction<IndexCoverage> figure) {
    return each.coverage() == null ? null : figure.applyAsLong(each.coverage());
  }
}
