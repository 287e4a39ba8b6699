package io.teraleaf.execution.scan;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.pruning.IndexChoice;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The operator that a profile shows above a scan which joins have filtered. */
final class FilterProfile {
  private FilterProfile() {}

  /**
   * @param joinChoice the seek that the joins' keys gave, if the scan's own conditions did not
   */
  static OperatorProfile of(
      Plan.Scan plan,
      List<JoinFilter> filters,
      @Nullable IndexChoice joinChoice,
      List<Value> parameters,
      OperatorProfile scan) {
    TableSchema table = plan.table();
    OperatorStats stats = new OperatorStats();
    stats.add(scan.rows(), 0);
    PlanText.conditions(plan, parameters).forEach(text -> stats.label("condition", text));
    for (JoinFilter filter : filters) {
      List<Integer> columns = filter.columns();
      String keys =
          columns.stream()
              .map(column -> table.name() + "." + table.columns().get(column).name())
              .collect(Collectors.joining(", "));
      boolean seeks =
          joinChoice != null && !Collections.disjoint(joinChoice.seek().columns(), columns);
      stats.label("condition", keys + " bloom");
      if (seeks || IndexChoice.servesEquality(table, columns)) {
        stats.label("condition", keys + " join index");
      }
      stats.count("build_rows", filter.buildRows());
      stats.label("join_strategy", way(filter, seeks));
    }
    String name = table.options().rowstore() ? "RowStoreFilter" : "ColumnStoreFilter";
    return stats.toProfile(name, "", List.of(scan));
  }

  private static String way(JoinFilter filter, boolean seeks) {
    if (filter.hasNoKeys()) {
      return "no keys";
    }
    return !seeks ? "bloom" : filter.isSmall() ? "join index" : "key range";
  }
}
