package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One run of an aggregate: rows go to sinks, and then come out as groups. */
public sealed interface Aggregation extends AutoCloseable
    permits MergingAggregation, DistinctAggregation, WholeGroupAggregation {
  static Aggregation of(Plan.Aggregate plan, QueryContext context, OperatorStats stats) {
    boolean distinct = false;
    boolean wholeGroups = false;
    for (AggregateCall call : plan.calls()) {
      distinct |= call.distinct();
      wholeGroups |= !call.kind().combines();
    }
    List<SqlType> keyTypes = new ArrayList<>();
    plan.keys().forEach(key -> keyTypes.add(key.type()));
    GroupSchema schema = new GroupSchema(keyTypes, plan.calls(), wholeGroups, context, stats);
    if (wholeGroups) {
      return new WholeGroupAggregation(plan, schema, context, stats);
    }
    return distinct
        ? new DistinctAggregation(plan, schema, context, stats)
        : new MergingAggregation(plan, schema, context, stats);
  }

  /** A sink of the input's rows for one thread. There is at least one. */
  Consumer<Batch> newSink(Recorder recorder);

  /** Called once, when no sink is in use. The results are valid until this is closed. */
  Results finish();

  @Override
  void close();
}
