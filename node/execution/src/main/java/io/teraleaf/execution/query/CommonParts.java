package io.teraleaf.execution.query;

import io.teraleaf.execution.function.Conditionals;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Expressions with the parts that they repeat taken out, to be computed once as further columns.
 *
 * @param shared part {@code i} becomes column {@code width + i}, and may read the parts before it
 */
record CommonParts(List<Expression> shared, List<Expression> outputs) {
  /** Finding the parts takes time that grows with the square of this. */
  private static final int MAX_NODES = 2000;

  /** For expressions over {@code width} columns. */
  static CommonParts of(List<Expression> expressions, int width) {
    if (expressions.stream()
        .flatMap(Expression::descendants)
        .skip(MAX_NODES)
        .findAny()
        .isPresent()) {
      return new CommonParts(List.of(), expressions);
    }
    Finder finder = new Finder(width);
    expressions.forEach(expression -> finder.count(expression, true));
    List<Expression> outputs = expressions.stream().map(finder::replace).toList();
    return new CommonParts(finder.shared, outputs);
  }

  private static final class Finder {
    private final int width;
    private final Map<Expression, Integer> uses = new HashMap<>();

    /** Only these may be computed for all rows: another might fail for a row that skips it. */
    private final Set<Expression> reachedByAll = new HashSet<>();

    private final Map<Expression, Expression> columns = new HashMap<>();
    private final List<Expression> shared = new ArrayList<>();

    Finder(int width) {
      this.width = width;
    }

    void count(Expression part, boolean byAll) {
      if (part.children().isEmpty() || Traits.isConstant(part)) {
        return;
      }
      if (byAll) {
        reachedByAll.add(part);
      }
      // What lies within a repetition is not used again.
      if (uses.merge(part, 1, Integer::sum) > 1 && isShared(part)) {
        return;
      }
      boolean skipsNone =
          switch (part) {
            case Expression.Call call -> !call.function().equals(Conditionals.COALESCE);
            case Expression.Cast _, Expression.Comparison _, Expression.Not _ -> true;
            default -> false;
          };
      part.children().forEach(child -> count(child, byAll && skipsNone));
    }

    private boolean isShared(Expression part) {
      return uses.getOrDefault(part, 0) > 1
          && reachedByAll.contains(part)
          && part.isDeterministic();
    }

    Expression replace(Expression part) {
      Expression column = columns.get(part);
      if (column != null) {
        return column;
      }
      Expression rewritten = part.mapChildren(this::replace);
      if (!isShared(part)) {
        return rewritten;
      }
      columns.put(part, new Expression.ColumnRef(width + shared.size(), part.type()));
      shared.add(rewritten);
      return replace(part);
    }
  }
}
