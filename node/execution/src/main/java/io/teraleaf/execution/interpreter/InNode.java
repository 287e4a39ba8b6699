package io.teraleaf.execution.interpreter;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.InSubquery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** IN. The constant candidates form one set for the statement; others are compared one by one. */
final class InNode implements Node {
  private record ListKey(List<Expression> candidates, SqlType type) {}

  private record SubqueryKey(int index, SqlType type) {}

  private final Node operand;
  private final SqlType type;
  private final Object key;
  private final Supplier<ColumnVector> constants;
  private final List<Node> others;
  private final EvaluationContext context;
  private @Nullable ValueSet set;

  private InNode(
      Expression operand,
      Object key,
      Supplier<ColumnVector> constants,
      List<Expression> others,
      Interpreter interpreter) {
    this.operand = interpreter.build(operand);
    this.type = operand.type();
    this.key = key;
    this.constants = constants;
    this.others = others.stream().map(interpreter::build).toList();
    this.context = interpreter.workspace().context();
  }

  static Node list(InList in, Interpreter interpreter) {
    List<Expression> constants = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    in.candidates()
        .forEach(candidate -> (Traits.isConstant(candidate) ? constants : others).add(candidate));
    SqlType type = in.operand().type();
    Supplier<ColumnVector> values =
        () ->
            ColumnVector.of(
                type.layout(),
                constants.stream()
                    .map(constant -> Interpreter.evaluateOnce(constant, interpreter.workspace()))
                    .toList());
    return new InNode(in.operand(), new ListKey(constants, type), values, others, interpreter);
  }

  static Node subquery(InSubquery in, Interpreter interpreter) {
    Bindings bindings = interpreter.workspace().context().bindings();
    return new InNode(
        in.operand(),
        new SubqueryKey(in.index(), in.operand().type()),
        () -> bindings.subqueries().get(in.index()),
        List.of(),
        interpreter);
  }

  @Override
  public ColumnVector evaluate(Batch batch) {
    ColumnVector values = operand.evaluate(batch);
    if (set == null) {
      set =
          context.shared(
              key, ValueSet.class, () -> new ValueSet(constants.get(), type, context.memory()));
    }
    LongVector found = set.contains(values);
    for (Node other : others) {
      found =
          either(
              found,
              Predicates.compare(
                  ComparisonOperator.EQUAL, values, other.evaluate(batch), type.collation()));
    }
    return found;
  }

  private static LongVector either(LongVector left, LongVector right) {
    long[] out = new long[left.size()];
    boolean[] nulls = new boolean[out.length];
    for (int row = 0; row < out.length; row++) {
      out[row] =
          (left.isNull(row) ? 0 : left.values()[row])
              | (right.isNull(row) ? 0 : right.values()[row]);
      nulls[row] = out[row] == 0 && (left.isNull(row) || right.isNull(row));
    }
    return new LongVector(out, nulls, out.length);
  }
}
