package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.List;

/**
 * What an aggregation keeps for each group.
 *
 * @param wholeGroups whether each state must see all the rows of its group, and cannot be merged
 */
record GroupSchema(
    List<SqlType> keyTypes,
    List<AggregateCall> calls,
    boolean wholeGroups,
    QueryContext context,
    OperatorStats stats) {
  int keyCount() {
    return keyTypes.size();
  }

  Batch keysOf(Batch rows) {
    return new Batch(rows.columns().subList(0, keyCount()), rows.size());
  }
}
