package io.teraleaf.execution.operator;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.KeptRows;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of an Apply's subquery for each outer row. Those of recent outer values are remembered.
 */
final class SubqueryResults implements AutoCloseable {
  private static final long MAX_REMEMBERED_BYTES = 32 << 20;
  private static final int ENTRY_BYTES = 512;

  private final QueryContext context;
  private final OperatorStats stats;
  private final List<SqlType> types;
  private final List<Integer> outerColumns;
  private final long wantedRows;
  private final boolean repeatable;
  private final Reruns runs;
  private final Map<List<Value>, KeptRows> remembered = new HashMap<>();
  private SpillSpace space;
  private boolean full;

  SubqueryResults(Plan.Apply apply, Leaves leaves, QueryContext context, OperatorStats stats) {
    this.context = context;
    this.stats = stats;
    types = apply.subquery().types();
    outerColumns =
        OuterRefs.in(apply.subquery(), apply.correlation()).stream()
            .map(Expression.OuterRef::column)
            .distinct()
            .toList();
    wantedRows =
        switch (apply.kind()) {
          case SINGLE -> 2;
          case SEMI, ANTI, MARK -> apply.test().isEmpty() ? 1 : Long.MAX_VALUE;
          case INNER, LEFT, FULL -> Long.MAX_VALUE;
        };
    repeatable = outerColumns.isEmpty() || OuterRefs.decideResult(apply.subquery());
    // As parameters, the outer values choose partitions and indexes, and compiled loops are reused.
    int firstParameter = context.bindings().parameters().size();
    runs =
        new Reruns(
            OuterRefs.replace(
                apply.subquery(),
                apply.correlation(),
                value ->
                    new Expression.Parameter(
                        firstParameter + outerColumns.indexOf(value.column()), value.type())),
            leaves,
            context);
    space = context.spaceFor("a subquery", stats);
  }

  /** The result stays readable until the next call. */
  KeptRows of(Batch outer, int row) {
    List<Value> values = outer.select(outerColumns).row(row);
    KeptRows rows = repeatable ? remembered.get(values) : null;
    if (rows != null) {
      return rows;
    }
    if (full) {
      close();
      space = context.spaceFor("a subquery", stats);
    }
    rows = run(values);
    remembered.put(values, rows);
    full = !repeatable || rows.hasSpilled() || !hasRoomFor(values);
    return rows;
  }

  private KeptRows run(List<Value> values) {
    stats.count("runs", 1);
    KeptRows rows = new KeptRows(space);
    BatchStream result = runs.start(values, context.namedRows()).limit(wantedRows);
    for (Batch batch = result.next(); batch != null; batch = result.next()) {
      // A few rows may be a view of large arrays, which the budget would not see.
      BatchBuilder copy = new BatchBuilder(types, batch.size());
      copy.append(batch);
      rows.add(copy.build());
    }
    runs.close();
    return rows;
  }

  private boolean hasRoomFor(List<Value> key) {
    long bytes = ENTRY_BYTES;
    for (Value value : key) {
      bytes += value instanceof Value.OfBytes(byte[] text) ? text.length : Long.BYTES;
    }
    return space.memory().usedBytes() < MAX_REMEMBERED_BYTES && space.memory().tryGrow(bytes);
  }

  List<OperatorProfile> profiles() {
    return runs.profiles();
  }

  @Override
  public void close() {
    remembered.clear();
    try {
      runs.close();
    } finally {
      space.close();
    }
  }
}
