package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.ExpressionSizes;
import io.teraleaf.sql.plan.Plan;
import java.util.BitSet;
import java.util.List;

/** Rewrites expressions over a projection's outputs as expressions over its input. */
final class Inlining {
  /** How many nodes of repeated work are worth one operator fewer. */
  private static final int MAX_GROWTH = 64;

  private final List<Expression> outputs;

  Inlining(Plan.Project project) {
    outputs = project.outputs();
  }

  Expression apply(Expression expression) {
    return expression.mapColumns(column -> outputs.get(column.index()));
  }

  boolean staysSmall(List<Expression> readers) {
    ExpressionSizes sizes = new ExpressionSizes();
    long growth = -outputs.stream().mapToLong(sizes::nodes).sum();
    for (Expression reader : readers) {
      Expression inlined = apply(reader);
      // One level is kept for the AND that may join it to other conditions.
      if (sizes.depth(inlined) >= ExpressionSizes.MAX_DEPTH) {
        return false;
      }
      growth += sizes.nodes(inlined) - sizes.nodes(reader);
    }
    return growth <= MAX_GROWTH;
  }

  /** Whether an output such as RAND() would come to be evaluated twice for a row. */
  boolean repeatsRandomness(List<Expression> readers) {
    if (outputs.stream().allMatch(Expression::isDeterministic)) {
      return false;
    }
    BitSet read = new BitSet();
    for (Expression part : readers.stream().flatMap(Expression::descendants).toList()) {
      if (part instanceof ColumnRef(int index, SqlType _)) {
        if (read.get(index) && !outputs.get(index).isDeterministic()) {
          return true;
        }
        read.set(index);
      }
    }
    return false;
  }
}
