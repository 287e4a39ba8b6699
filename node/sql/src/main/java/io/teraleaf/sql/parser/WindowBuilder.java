package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.AggregateFunction;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.WindowNode;
import io.teraleaf.sql.plan.Frame;
import io.teraleaf.sql.plan.WindowFunction;
import java.util.List;

/** Builds windows, and the calls over them, from the parse tree. */
final class WindowBuilder {
  private static final WindowNode.BoundNode CURRENT_ROW =
      new WindowNode.BoundNode(Frame.Bound.CURRENT_ROW, null, null);

  private final Source source;
  private final ExpressionBuilder expressions;

  WindowBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  /** The call with its OVER, which a window function must have and only an aggregate also may. */
  ExpressionNode over(ExpressionNode call, SqlParser.NamedCallContext context) {
    WindowFunction function =
        call instanceof ExpressionNode.FunctionCall plain
            ? WindowFunction.named(plain.name()).orElse(null)
            : null;
    SqlParser.OverContext over = context.over();
    if (function != null && (over == null || !function.takes(context.expression().size()))) {
      throw source.errorAt(over == null ? context.getStop() : over.getStart());
    }
    if (over == null) {
      return call;
    }
    boolean aggregates =
        call instanceof ExpressionNode.Aggregation aggregation
            && aggregation.function() != AggregateFunction.GROUPING;
    if ((function == null && !aggregates)
        || (over.from != null && function != WindowFunction.NTH_VALUE)
        || (over.nulls != null && (function == null || !function.picksValue()))) {
      throw source.errorAt(over.getStart());
    }
    if (over.last != null) {
      throw SqlException.notSupported("FROM LAST");
    }
    if (over.nulls != null && Source.upperCase(over.nulls).equals("IGNORE")) {
      throw SqlException.notSupported("IGNORE NULLS");
    }
    return new ExpressionNode.Over(
        call,
        over.window() == null
            ? new WindowNode(
                WindowNode.UNNAMED,
                Source.name(over.identifier()),
                true,
                List.of(),
                List.of(),
                null)
            : window(WindowNode.UNNAMED, over.window()));
  }

  WindowNode named(SqlParser.NamedWindowContext context) {
    return window(Source.name(context.identifier()), context.window());
  }

  private WindowNode window(String name, SqlParser.WindowContext context) {
    return new WindowNode(
        name,
        Source.optionalName(context.identifier()),
        false,
        expressions.expressions(context.expression()),
        context.orderBy() == null ? List.of() : expressions.queries().orderBy(context.orderBy()),
        context.frame() == null ? null : frame(context.frame()));
  }

  private WindowNode.FrameNode frame(SqlParser.FrameContext context) {
    List<SqlParser.FrameBoundContext> bounds = context.frameBound();
    return new WindowNode.FrameNode(
        context.range != null,
        bound(bounds.getFirst()),
        bounds.size() == 1 ? CURRENT_ROW : bound(bounds.getLast()));
  }

  private WindowNode.BoundNode bound(SqlParser.FrameBoundContext context) {
    if (context.current != null) {
      return CURRENT_ROW;
    }
    boolean following = context.following != null;
    if (context.operand() == null) {
      return new WindowNode.BoundNode(
          following ? Frame.Bound.UNBOUNDED_FOLLOWING : Frame.Bound.UNBOUNDED_PRECEDING,
          null,
          null);
    }
    Frame.Bound kind = following ? Frame.Bound.FOLLOWING : Frame.Bound.PRECEDING;
    return context.operand() instanceof SqlParser.IntervalContext interval
        ? new WindowNode.BoundNode(
            kind,
            expressions.expression(interval.expression()),
            new CallBuilder(source, expressions).unit(interval.unit.getStart()))
        : new WindowNode.BoundNode(kind, expressions.operand(context.operand()), null);
  }
}
