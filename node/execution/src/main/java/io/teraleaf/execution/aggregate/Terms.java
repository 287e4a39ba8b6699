package io.teraleaf.execution.aggregate;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.function.cast.Casts;
import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.execution.function.number.Operator;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.execution.scan.ColumnExpressions;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns exact expressions into {@link Term}s over one segment after another, where its bounds prove
 * that no row overflows or gives NULL. It knows {@code +}, {@code -}, {@code *} and CASE; any other
 * part that cannot fail and reads one column of few codes is evaluated once for each code. For one
 * thread.
 */
final class Terms {
  /** Each step has an array, and together they should stay in the second-level cache. */
  private static final int MAX_STEPS = 48;

  private static final int MAX_EVALUATED_CODES = 4096;

  private static final Expression ZERO = new Expression.Literal(Value.of(0), SqlType.BIGINT);
  private static final Expression ONE = new Expression.Literal(Value.of(1), SqlType.BIGINT);

  private final List<Integer> scanned;
  private final QueryContext context;
  private final TermSteps steps;
  private final Map<Expression, Evaluator> evaluators = new HashMap<>();
  private Map<Expression, Term> known = new HashMap<>();

  /** Expressions refer to positions in {@code scanned}, the table's columns that the scan gives. */
  Terms(List<Integer> scanned, QueryContext context, int[] scratch) {
    this.scanned = scanned;
    this.context = context;
    steps = new TermSteps(scratch);
  }

  /** Forgets the terms so far, as is needed before another segment. */
  void clear() {
    steps.truncate(0);
    known.clear();
  }

  /** Fills the arrays of all terms. */
  void compute(Chunk chunk) {
    steps.run(chunk);
  }

  /** Null unless there is a term whose sum over the morsel fits a long. */
  @Nullable Term summable(Expression expression, Morsel.Stored morsel) {
    int stepsBefore = steps.size();
    Map<Expression, Term> knownBefore = new HashMap<>(known);
    Term term;
    try {
      term = of(expression, morsel.segment());
    } catch (ArithmeticException _) {
      term = null;
    }
    if (term != null && term.isSummable(Math.max(1, morsel.rows()))) {
      return term;
    }
    steps.truncate(stepsBefore);
    known = knownBefore;
    return null;
  }

  private @Nullable Term of(Expression part, Segment segment) {
    Term term = known.get(part);
    if (term == null && part.type().isExact() && steps.size() < MAX_STEPS) {
      term = translate(part, segment);
      if (term == null || (part.type().unsigned() && term.least() < 0)) {
        return null;
      }
      known.put(part, term);
    }
    return term;
  }

  private @Nullable Term translate(Expression part, Segment segment) {
    if (Traits.isConstant(part)) {
      Value value = context.peek(part).orElse(Value.NULL);
      return value.isNull() ? null : Term.constant(exactly(value));
    }
    if (part instanceof Expression.ColumnRef column) {
      return column(scanned.get(column.index()), segment);
    }
    if (part instanceof Expression.Cast(Expression operand, SqlType type)
        && operand.type().isExact()
        && Casts.isHarmless(operand.type(), type)) {
      Term term = of(operand, segment);
      return term == null ? null : term.scaledUp(type.scale() - operand.type().scale());
    }
    if (part instanceof Expression.Call call && Operator.of(call).isPresent()) {
      return arithmetic(Operator.of(call).orElseThrow(), call, segment);
    }
    Term term = byCode(part, segment);
    return term == null && part instanceof Expression.Case choice ? choice(choice, segment) : term;
  }

  private static long exactly(Value value) {
    return value instanceof Value.OfWide(BigInteger wide)
        ? wide.longValueExact()
        : ((Value.OfLong) value).value();
  }

  private @Nullable Term column(int index, Segment segment) {
    SegmentColumn column = index == RowIds.COLUMN ? null : segment.column(index);
    if (column == null || column.nullCount() > 0 || !column.hasBounds()) {
      return null;
    }
    long least = exactly(column.min());
    long greatest = exactly(column.max());
    if (!(column.data() instanceof CodedData coded)) {
      return new Term(0, 1, steps.decoded(index), least, greatest);
    }
    return switch (coded.book()) {
      case CodeBook.Progression book ->
          new Term(book.base(), book.factor(), steps.codesOf(coded), least, greatest);
      case CodeBook.Dictionary book ->
          new Term(
              0,
              1,
              steps.lookedUp(coded, requireNonNull(Narrow.values(book.entries()))),
              least,
              greatest);
    };
  }

  private @Nullable Term arithmetic(Operator operator, Expression.Call call, Segment segment) {
    if (operator.divides()) {
      return null;
    }
    Term left = of(call.arguments().getFirst(), segment);
    Term right = left == null ? null : of(call.arguments().getLast(), segment);
    Operator.Shifts shifts = operator.shifts(call);
    if (left == null || right == null || shifts.result() != 0) {
      return null;
    }
    return operator == Operator.MULTIPLY
        ? steps.product(left, right)
        : steps.sum(
            left.scaledUp(shifts.left()),
            right.scaledUp(shifts.right()).times(operator == Operator.ADD ? 1 : -1));
  }

  private @Nullable Term choice(Expression.Case choice, Segment segment) {
    Term result = of(choice.otherwise(), segment);
    for (Expression.When when : choice.branches().reversed()) {
      Term value = result == null ? null : of(when.result(), segment);
      Term truth =
          value == null || steps.size() >= MAX_STEPS ? null : truth(when.condition(), segment);
      if (result == null || value == null || truth == null) {
        return null;
      }
      result = steps.choice(truth, value, result);
    }
    return result;
  }

  /** One where the condition is true, and otherwise zero. */
  private @Nullable Term truth(Expression condition, Segment segment) {
    if (!(condition instanceof Expression.And(List<Expression> conditions))) {
      return byCode(
          new Expression.Case(List.of(new Expression.When(condition, ONE)), ZERO, SqlType.BIGINT),
          segment);
    }
    Term all = Term.constant(1);
    for (Expression each : conditions) {
      Term truth = steps.size() < MAX_STEPS ? truth(each, segment) : null;
      if (truth == null) {
        return null;
      }
      all = steps.product(all, truth);
    }
    return all;
  }

  private @Nullable Term byCode(Expression part, Segment segment) {
    ColumnExpressions compact = ColumnExpressions.of(List.of(part));
    int index =
        compact.columns().size() == 1 ? scanned.get(compact.columns().getFirst()) : RowIds.COLUMN;
    if (index == RowIds.COLUMN
        || !Traits.isHarmless(part)
        || !(segment.column(index).data() instanceof CodedData coded)
        || coded.book().codeLimit() > MAX_EVALUATED_CODES) {
      return null;
    }
    int count = coded.book().codeLimit();
    long[] values =
        evaluators
            .computeIfAbsent(compact.expressions().getFirst(), context::prepare)
            .evaluate(Batch.of(coded.book().decode(IntStream.range(0, count).toArray(), count)))
            .plainLongs();
    if (values == null) {
      return null;
    }
    LongSummaryStatistics bounds = Arrays.stream(values, 0, count).summaryStatistics();
    return new Term(0, 1, steps.lookedUp(coded, values), bounds.getMin(), bounds.getMax());
  }
}
