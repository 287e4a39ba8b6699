package io.teraleaf.sql.parser;

import io.teraleaf.sql.ast.AggregateFunction;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.text.Literals;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the calls of aggregates from the parse tree, and checks their syntax. */
final class AggregateBuilder {
  private final Source source;
  private final ExpressionBuilder expressions;

  AggregateBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  /** Fails if a call has a clause that its name does not allow. */
  void checkClauses(String name, SqlParser.NamedCallContext context) {
    if (context.star != null && (!name.equals("count") || context.distinct != null)) {
      throw source.errorAt(context.star);
    }
    if (context.distinct != null && !name.matches("count|sum|avg|min|max|group_concat")) {
      throw source.errorAt(context.distinct);
    }
    ParserRuleContext clause = context.orderBy() == null ? context.separator : context.orderBy();
    if (clause != null && !name.equals("group_concat")) {
      throw source.errorAt(clause.getStart());
    }
    boolean needsOrder = name.equals("percentile_cont") || name.equals("percentile_disc");
    if (needsOrder != (context.withinGroup() != null)) {
      throw source.errorAt(needsOrder ? context.getStop() : context.withinGroup().getStart());
    }
  }

  ExpressionNode aggregation(AggregateFunction function, SqlParser.NamedCallContext context) {
    checkArgumentCount(function, context);
    List<ExpressionNode> arguments = expressions.expressions(context.expression());
    List<QueryNode.Ordering> order = List.of();
    List<ExpressionNode> settings = List.of();
    if (function == AggregateFunction.GROUP_CONCAT) {
      order = context.orderBy() == null ? order : expressions.queries().orderBy(context.orderBy());
      settings = List.of(separator(context.separator));
    } else if (function == AggregateFunction.APPROX_PERCENTILE) {
      settings = arguments.subList(1, arguments.size());
      arguments = arguments.subList(0, 1);
    } else if (context.withinGroup() != null) {
      SqlParser.OrderItemContext key = context.withinGroup().orderItem();
      order =
          List.of(
              new QueryNode.Ordering(
                  expressions.expression(key.expression()), key.descending != null));
      settings = arguments;
      arguments = List.of();
    }
    return new ExpressionNode.Aggregation(
        function, context.distinct != null, arguments, order, settings);
  }

  private void checkArgumentCount(AggregateFunction function, SqlParser.NamedCallContext context) {
    int given = context.star == null ? context.expression().size() : 1;
    int most =
        switch (function) {
          case COUNT -> context.distinct == null ? 1 : given;
          case GROUP_CONCAT, APPROX_COUNT_DISTINCT, GROUPING -> given;
          case APPROX_PERCENTILE -> 3;
          case JSON_OBJECTAGG -> 2;
          default -> 1;
        };
    boolean needsTwo =
        function == AggregateFunction.APPROX_PERCENTILE
            || function == AggregateFunction.JSON_OBJECTAGG;
    if (given < (needsTwo ? 2 : 1)) {
      throw source.errorAt(context.getStop());
    }
    if (given > most) {
      throw source.errorAt(context.expression(most).getStart());
    }
  }

  private ExpressionNode separator(SqlParser.@Nullable LiteralContext written) {
    if (written == null) {
      return ExpressionNode.Constant.fixed(Literals.of(","));
    }
    if (!(written instanceof SqlParser.StringLiteralContext)) {
      throw source.errorAt(written.getStart());
    }
    return LiteralBuilder.literal(written);
  }
}
