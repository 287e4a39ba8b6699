package io.teraleaf.sql.optimizer;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.session.Assumptions;
import io.teraleaf.sql.session.OptimizerRule;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Statistics;
import io.teraleaf.sql.session.ValueStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A session's statistics for one run of a statement, which notes what it has relied on.
 *
 * @param notesShares whether the plan can be bad enough for other parameters to be worth checking
 */
record SessionFacts(
    SessionView session, List<Value> parameters, Assumptions assumptions, boolean notesShares) {
  /**
   * An empty table may be full of the transaction's own rows, or its leaves may not have answered.
   */
  private static final int UNKNOWN_ROWS = 1000;

  double rows(Plan.Scan scan) {
    long rows = assumptions.rows(scan.table(), session.statistics());
    return rows == 0 ? UNKNOWN_ROWS : (double) rows;
  }

  Optional<ValueStatistics> values(TableSchema table, List<Integer> columns) {
    return hasSamples(table) ? session.statistics().values(table, columns) : Optional.empty();
  }

  OptionalDouble share(TableSchema table, List<Expression> conditions) {
    if (!hasSamples(table)) {
      return OptionalDouble.empty();
    }
    Statistics statistics = session.statistics();
    OptionalDouble share = statistics.share(table, conditions, parameters);
    if (share.isPresent() && notesShares) {
      assumptions.addShare(table, conditions, parameters, share.getAsDouble(), statistics);
    }
    return share;
  }

  private boolean hasSamples(TableSchema table) {
    return session.optimizerRules().has(OptimizerRule.STATISTICS)
        && assumptions.rows(table, session.statistics()) > 0;
  }
}
