package io.teraleaf.execution.interpreter;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.Conditionals;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.execution.function.cast.Casts;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.Parameter;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns expressions into trees of {@link Node}s for one thread. */
public final class Interpreter {
  /** Offers a faster node for an expression that is not constant. */
  public interface Accelerator {
    Accelerator NONE = (_, _) -> null;

    /** Null leaves the top of the expression to the interpreter, which asks again for its parts. */
    @Nullable Node accelerate(Expression expression, Interpreter interpreter);
  }

  /** The vectors of a call with few arguments are too small and short-lived to account for. */
  private static final int MAX_UNCHARGED_ARGUMENTS = 16;

  private final Workspace workspace;
  private final Accelerator accelerator;
  private final boolean foldsConstants;

  public Interpreter(Workspace workspace, Accelerator accelerator) {
    this(workspace, accelerator, true);
  }

  private Interpreter(Workspace workspace, Accelerator accelerator, boolean foldsConstants) {
    this.workspace = workspace;
    this.accelerator = accelerator;
    this.foldsConstants = foldsConstants;
  }

  /**
   * Computes an expression that reads no column, without looking at what the statement has kept.
   */
  public static Value evaluateOnce(Expression expression, Workspace workspace) {
    if (Constant.isGiven(expression)) {
      return Constant.given(expression, workspace.context());
    }
    return new Interpreter(workspace, Accelerator.NONE, false)
        .build(expression)
        .evaluate(Batch.ONE_EMPTY_ROW)
        .get(0);
  }

  public Workspace workspace() {
    return workspace;
  }

  public Node build(Expression expression) {
    if (foldsConstants ? Traits.isConstant(expression) : Constant.isGiven(expression)) {
      return new ConstantNode(expression, workspace);
    }
    Node accelerated = accelerator.accelerate(expression, this);
    if (accelerated != null) {
      return accelerated;
    }
    return switch (expression) {
      case Expression.OuterRef _ ->
          throw new IllegalArgumentException("an outer column has no value");
      case ColumnRef(int index, SqlType _) -> batch -> batch.column(index);
      case Literal _, Parameter _, ScalarSubquery _ -> new ConstantNode(expression, workspace);
      case Call call when call.function().equals(Conditionals.COALESCE) ->
          ChoiceNode.coalesce(call, this);
      case Call call -> call(call);
      case Cast(Expression operand, SqlType type) ->
          map(operand, values -> Casts.apply(values, operand.type(), type, workspace));
      case Case choice -> ChoiceNode.searched(choice, this);
      case Comparison comparison -> comparison(comparison);
      case And(List<Expression> terms) -> new LogicNode(terms, false, this);
      case Or(List<Expression> terms) -> new LogicNode(terms, true, this);
      case Not(Expression operand) -> map(operand, Predicates::not);
      case IsNull(Expression operand) -> map(operand, Predicates::isNull);
      case InList in -> InNode.list(in, this);
      case InSubquery in -> InNode.subquery(in, this);
    };
  }

  private Node map(Expression operand, UnaryOperator<ColumnVector> function) {
    Node input = build(operand);
    return batch -> function.apply(input.evaluate(batch));
  }

  private Node call(Call call) {
    Definition definition = Functions.definition(call.function());
    Node[] arguments = new Node[call.arguments().size()];
    Arrays.setAll(arguments, i -> build(call.arguments().get(i)));
    return batch -> {
      if (arguments.length > MAX_UNCHARGED_ARGUMENTS) {
        workspace.chargeVectors(arguments.length, batch.size());
      }
      ColumnVector[] vectors = new ColumnVector[arguments.length];
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] = arguments[i].evaluate(batch);
      }
      return definition.evaluate(call, vectors, batch.size(), workspace);
    };
  }

  private Node comparison(Comparison comparison) {
    Node left = build(comparison.left());
    Node right = build(comparison.right());
    Collation collation = comparison.left().type().collation();
    return batch ->
        Predicates.compare(
            comparison.operator(), left.evaluate(batch), right.evaluate(batch), collation);
  }
}
