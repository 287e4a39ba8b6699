package io.teraleaf.server.information;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.LeafCoverage;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.storage.index.IndexCoverage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far each leaf has each index. */
final class CoverageListing {
  private CoverageListing() {}

  static SystemTable table(Aggregator aggregator) {
    return new ListedTable<LeafCoverage>(
            "INDEX_COVERAGE",
            () -> aggregator.catalog().sharedTables(),
            table -> of(aggregator, table, _ -> true))
        .name("TABLE_SCHEMA", each -> each.table().database())
        .name("TABLE_NAME", each -> each.table().name())
        .word("INDEX_NAME", each -> each.index().name())
        .word("LEAF", each -> each.leaf().address().toString())
        .text("TARGET", each -> targetOf(each.index()))
        .word("STATE", CoverageListing::state)
        .number("ROWS_COVERED", each -> figure(each, IndexCoverage::coveredRows))
        .number("ROWS_PENDING", each -> figure(each, IndexCoverage::pendingRows))
        .number("BYTES", each -> figure(each, IndexCoverage::bytes))
        .number(
            "PROGRESS_PERCENT",
            each -> figure(each, coverage -> (long) (100 * coverage.progress())))
        .word("TIME_ZONE", each -> setting(each, IndexCondition::timeZone))
        .word("DATE_ORDER", each -> setting(each, condition -> condition.dateOrder().name()))
        .number("ROWS_SETTLED", each -> figure(each, IndexCoverage::settledRows))
        .number("COPIES", LeafCoverage::copies);
  }

  static String targetOf(IndexSchema index) {
    return index.condition() == null ? "TRUE" : index.condition().text();
  }

  static Stream<LeafCoverage> of(Aggregator aggregator, Predicate<IndexSchema> wanted) {
    return aggregator.catalog().sharedTables().flatMap(table -> of(aggregator, table, wanted));
  }

  private static Stream<LeafCoverage> of(
      Aggregator aggregator, TableSchema table, Predicate<IndexSchema> wanted) {
    return table.indexes().stream()
        .filter(wanted)
        .flatMap(index -> aggregator.indexes().coverage(table, index).stream());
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
