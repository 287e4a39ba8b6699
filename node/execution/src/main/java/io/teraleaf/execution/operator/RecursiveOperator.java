package io.teraleaf.execution.operator;

import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.aggregate.SeenRows;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.KeptRows;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.plan.Plan;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the rows of a recursion as they are found, so that a LIMIT above ends it. */
final class RecursiveOperator extends Operator {
  private static final long MAX_BATCH_BYTES = 1 << 20;

  private final Plan.Recursive recursive;
  private final List<SqlType> types;
  private final List<SqlType> stepTypes;
  private final SpillSpace space;
  private final long maxRounds;
  private final @Nullable SeenRows seen;
  private final Reruns steps;
  private BatchStream source;
  private KeptRows previous;
  private KeptRows found;
  private long rounds;
  private long rowsGiven;
  private boolean ended;

  /** Held back until the rows before it have been read, which may be all that a LIMIT wants. */
  private @Nullable SqlException failure;

  RecursiveOperator(Plan.Recursive plan, Operator anchor, Leaves leaves, QueryContext context) {
    super(plan, context, List.of(anchor));
    recursive = plan;
    types = plan.types();
    stepTypes = plan.step().types();
    space = context.spaceFor("a recursive query", stats);
    maxRounds = ((Value.OfLong) context.constant(plan.maxRounds())).value();
    seen = plan.distinct() ? new SeenRows(types, space.child().memory()) : null;
    steps = new Reruns(plan.step(), leaves, context);
    source = anchor;
    previous = new KeptRows(space.child());
    found = new KeptRows(space.child());
  }

  /** Small rounds share a batch, which holds at most about as many rows as were given before. */
  @Override
  @Nullable Batch produce() {
    BatchBuilder batch = new BatchBuilder(types, 1);
    long wanted = Math.clamp(rowsGiven, 1, Batch.TARGET_ROWS / 2);
    while (!ended && batch.size() < wanted && batch.retainedBytes() < MAX_BATCH_BYTES) {
      try {
        Batch rows = nextRows();
        if (rows == null) {
          ended = true;
        } else {
          batch.append(rows);
        }
      } catch (SqlException e) {
        failure = e;
        ended = true;
      }
    }
    if (batch.size() == 0 && failure != null) {
      throw failure;
    }
    return batch.size() == 0 ? null : batch.build();
  }

  private @Nullable Batch nextRows() {
    Batch batch = pull(source);
    while (batch == null) {
      if (found.size() == 0) {
        return null;
      }
      startRound();
      batch = pull(source);
    }
    Batch rows = rounds == 0 ? batch : stored(batch);
    rows = seen == null ? rows : seen.add(rows);
    found.add(rows);
    rowsGiven += rows.size();
    return rows;
  }

  private void startRound() {
    if (++rounds > maxRounds) {
      throw new SqlException(
          ErrorCode.RECURSION_TOO_DEEP,
          "Recursive query aborted after "
              + rounds
              + " iterations. Try increasing @@cte_max_recursion_depth to a larger value.");
    }
    recorder.count(stats, "rounds", 1);
    steps.close();
    previous.close();
    previous = found;
    found = new KeptRows(space.child());
    source = steps.start(List.of(), context.namedRows().withPrevious(recursive.id(), previous));
  }

  /** A value that does not fit the anchor's type is an error, as it is for a column. */
  private Batch stored(Batch rows) {
    List<ColumnVector> columns = new ArrayList<>(rows.columns());
    for (int column = 0; column < types.size(); column++) {
      if (!types.get(column).equals(stepTypes.get(column))) {
        ColumnSchema target = ColumnSchema.of(recursive.names().get(column), types.get(column));
        // Times stay local, so no zone is applied.
        Assignment assignment =
            new Assignment(
                target,
                ZoneOffset.UTC,
                context.bindings().dateOrder(),
                context.bindings().statementMicros());
        try {
          columns.set(column, assignment.apply(stepTypes.get(column), rows.column(column)));
        } catch (RejectedValue rejected) {
          throw rejected.toSqlException(rowsGiven + rejected.row() + 1);
        }
      }
    }
    return new Batch(columns, rows.size());
  }

  @Override
  List<OperatorProfile> inputProfiles() {
    return Stream.concat(super.inputProfiles().stream(), steps.profiles().stream()).toList();
  }

  @Override
  void release() {
    try {
      steps.close();
    } finally {
      space.close();
    }
  }
}
