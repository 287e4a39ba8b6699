package io.teraleaf.sql.expression;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Keeps expressions small enough to walk by recursion. Rewrites such as BETWEEN's use an operand
 * twice, so a short text can stand for a huge tree; each shared part is measured only once.
 */
public final class ExpressionSizes {
  /** Levels, conversions included. */
  public static final int MAX_DEPTH = 256;

  public static final long MAX_NODES = 2_000_000;

  private record Size(int depth, long nodes, boolean deterministic) {}

  private static final Size LEAF = new Size(1, 1, true);

  private final IdentityHashMap<Expression, Size> measured = new IdentityHashMap<>();

  /** Gives its argument, or fails if that exceeds a limit. */
  public Expression checked(Expression expression) {
    Size size = measure(expression);
    if (size.depth > MAX_DEPTH) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "An expression is nested more than " + MAX_DEPTH + " levels deep");
    }
    if (size.nodes > MAX_NODES) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP, "An expression has more than " + MAX_NODES + " parts");
    }
    return expression;
  }

  public int depth(Expression expression) {
    return measure(expression).depth;
  }

  public long nodes(Expression expression) {
    return measure(expression).nodes;
  }

  /** As {@link Expression#isDeterministic}, without visiting a shared part twice. */
  public boolean isDeterministic(Expression expression) {
    return measure(expression).deterministic;
  }

  private Size measure(Expression expression) {
    Size known = measured.get(expression);
    if (known != null) {
      return known;
    }
    List<Expression> children = expression.children();
    boolean deterministic = !(expression instanceof Expression.Call call) || call.deterministic();
    if (children.isEmpty() && deterministic) {
      return LEAF;
    }
    int depth = 0;
    long nodes = 1;
    for (Expression child : children) {
      Size size = measure(child);
      depth = Math.max(depth, size.depth);
      nodes += size.nodes;
      deterministic &= size.deterministic;
    }
    Size size = new Size(depth + 1, nodes, deterministic);
    measured.put(expression, size);
    return size;
  }
}
