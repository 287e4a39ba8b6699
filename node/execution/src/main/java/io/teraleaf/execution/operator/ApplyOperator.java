package io.teraleaf.execution.operator;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.KeptRows;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a subquery that the optimizer could not make a join, for one outer row after another. */
final class ApplyOperator extends Operator {
  private static final long MAX_BATCH_BYTES = 1 << 20;

  /** A batch is given after so many outer rows, so that a LIMIT above saves most runs. */
  private static final int MAX_OUTER_ROWS = 256;

  private final JoinKind kind;
  private final List<SqlType> addedTypes;
  private final List<SqlType> outerTypes;
  private final SubqueryResults results;
  private final @Nullable Projection test;
  private final List<Integer> testedColumns;
  private Batch outer = new Batch(List.of(), 0);
  private int row;

  /** The partners of the present row that have not been given yet. */
  private @Nullable BatchStream partners;

  private int outerRowsAtOnce = 1;

  ApplyOperator(Plan.Apply apply, Operator input, Leaves leaves, QueryContext context) {
    super(apply, context, List.of(input));
    kind = apply.kind();
    outerTypes = apply.input().types();
    addedTypes = apply.types().subList(outerTypes.size(), apply.types().size());
    results = new SubqueryResults(apply, leaves, context, stats);
    Expression all =
        apply.test().size() == 1 ? apply.test().getFirst() : new Expression.And(apply.test());
    testedColumns = all.inputColumns();
    test =
        apply.test().isEmpty()
            ? null
            : new Projection(
                List.of(Plans.renumbered(all, testedColumns::indexOf)), context, recorder, stats);
  }

  @Override
  @Nullable Batch produce() {
    if (row == outer.size()) {
      Batch next = pull();
      if (next == null) {
        return null;
      }
      outer = next;
      row = 0;
    }
    IntArrayList outerRows = new IntArrayList();
    BatchBuilder added = new BatchBuilder(addedTypes, outerRowsAtOnce);
    int end = Math.min(outer.size(), row + outerRowsAtOnce);
    outerRowsAtOnce = Math.min(2 * outerRowsAtOnce, MAX_OUTER_ROWS);
    while (row < end
        && outerRows.size() < Batch.TARGET_ROWS
        && added.retainedBytes() < MAX_BATCH_BYTES) {
      context.checkCancelled();
      int present = row;
      for (int count = kind.givesRightColumns() ? addPartners(added) : addMark(added);
          count > 0;
          count--) {
        outerRows.add(present);
      }
    }
    List<ColumnVector> columns =
        new ArrayList<>(outer.gather(outerRows.elements(), outerRows.size()).columns());
    columns.addAll(added.build().columns());
    return new Batch(columns, outerRows.size());
  }

  private KeptRows subqueryRows() {
    recorder.lap(stats, 0);
    KeptRows rows = results.of(outer, row);
    recorder.start();
    return rows;
  }

  /** Adds a batch of the present row's partners, or moves on; gives the number of rows added. */
  private int addPartners(BatchBuilder added) {
    if (partners == null) {
      KeptRows rows = subqueryRows();
      if (kind == JoinKind.SINGLE && rows.size() > 1) {
        throw new SqlException(
            ErrorCode.SUBQUERY_RETURNS_MANY_ROWS, "Subquery returns more than 1 row");
      }
      if (rows.size() == 0 && kind.keepsUnmatchedLeft()) {
        added.appendRow(Collections.nCopies(addedTypes.size(), Value.NULL));
        row++;
        return 1;
      }
      partners = rows.read();
    }
    Batch batch = partners.next();
    if (batch == null) {
      partners = null;
      row++;
      return 0;
    }
    added.append(batch);
    return batch.size();
  }

  /** Settles the present row, and gives 1 if it is kept. */
  private int addMark(BatchBuilder added) {
    Value mark = mark(subqueryRows());
    row++;
    if (kind == JoinKind.MARK) {
      added.appendRow(List.of(mark));
      return 1;
    }
    return mark.equals(Value.of(1)) == (kind == JoinKind.SEMI) ? 1 : 0;
  }

  private Value mark(KeptRows candidates) {
    if (test == null) {
      return Value.of(candidates.size() > 0 ? 1 : 0);
    }
    boolean unknown = false;
    BatchStream batches = candidates.read();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      context.checkCancelled();
      LongVector truth = (LongVector) test.evaluate(pairs(batch)).column(0);
      for (int pair = 0; pair < batch.size(); pair++) {
        if (truth.isNull(pair)) {
          unknown = true;
        } else if (truth.values()[pair] != 0) {
          return Value.of(1);
        }
      }
    }
    return unknown ? Value.NULL : Value.of(0);
  }

  /** The columns that the test reads, for the present row with each candidate. */
  private Batch pairs(Batch candidates) {
    List<ColumnVector> columns = new ArrayList<>(testedColumns.size());
    for (int column : testedColumns) {
      columns.add(
          column < outerTypes.size()
              ? ColumnVector.repeat(
                  outerTypes.get(column).layout(), outer.column(column).get(row), candidates.size())
              : candidates.column(column - outerTypes.size()));
    }
    return new Batch(columns, candidates.size());
  }

  @Override
  List<OperatorProfile> inputProfiles() {
    return Stream.concat(super.inputProfiles().stream(), results.profiles().stream()).toList();
  }

  @Override
  void release() {
    results.close();
  }
}
