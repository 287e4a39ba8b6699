package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.QueryNode.AllColumns;
import io.teraleaf.sql.ast.QueryNode.Item;
import io.teraleaf.sql.ast.QueryNode.Named;
import io.teraleaf.sql.ast.QueryNode.Ordering;
import io.teraleaf.sql.ast.QueryNode.Range;
import io.teraleaf.sql.parser.SqlParser.ConstantContext;
import io.teraleaf.sql.parser.SqlParser.ExpressionContext;
import io.teraleaf.sql.parser.SqlParser.LimitContext;
import io.teraleaf.sql.parser.SqlParser.OrderByContext;
import io.teraleaf.sql.parser.SqlParser.PredicateContext;
import io.teraleaf.sql.parser.SqlParser.QueryContext;
import io.teraleaf.sql.parser.SqlParser.QueryExpressionContext;
import io.teraleaf.sql.parser.SqlParser.SelectItemContext;
import io.teraleaf.sql.parser.SqlParser.StringLiteralContext;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.stream.Stream;

/** Builds queries from the parse tree. */
final class QueryBuilder {
  private static final int MAX_RESULT_NAME_LENGTH = 255;

  private final Source source;
  private final Nesting nesting;
  private final ExpressionBuilder expressions;

  QueryBuilder(Source source, Nesting nesting, ExpressionBuilder expressions) {
    this.source = source;
    this.nesting = nesting;
    this.expressions = expressions;
  }

  QueryNode query(QueryExpressionContext context) {
    if (context.query() != null) {
      return query(context.query());
    }
    QueryNode inner = query(context.queryExpression());
    if (inner.limit() != null && (context.orderBy() != null || context.limit() != null)) {
      throw SqlException.notSupported(
          "ORDER BY or LIMIT after a query in parentheses that has a LIMIT");
    }
    return new QueryNode(
        inner.distinct(),
        inner.items(),
        inner.from(),
        inner.where(),
        inner.groupBy(),
        inner.having(),
        context.orderBy() == null ? inner.orderBy() : orderBy(context.orderBy()),
        context.limit() == null ? inner.limit() : range(context.limit()),
        Stream.concat(inner.locking().stream(), locking(context.locking()).stream()).toList());
  }

  QueryNode query(QueryContext context) {
    return nesting.inQuery(() ->
        new QueryNode(
            context.selectOption().stream().anyMatch(option -> option.distinct != null),
            context.selectItem().stream().map(this::item).toList(),
            context.relations() == null
                ? null
                : new FromBuilder(source, this, expressions).from(context.relations()),
            expressions.optional(context.where),
            expressions.expressions(context.groupKeys),
            expressions.optional(context.having),
            context.orderBy() == null ? List.of() : orderBy(context.orderBy()),
            context.limit() == null ? null : range(context.limit()),
            locking(context.locking())));
  }

  private static List<QueryNode.Locking> locking(List<SqlParser.LockingContext> clauses) {
    return clauses.stream()
        .map(clause ->
            new QueryNode.Locking(
                clause.tableName().stream().map(Source::table).toList(),
                clause.noWait != null
                    ? LockPolicy.NOWAIT
                    : clause.skip != null ? LockPolicy.SKIP_LOCKED : LockPolicy.WAIT))
        .toList();
  }

  Range range(LimitContext limit) {
    return new Range(source.optionalCount(limit.offset).orElse(0), source.count(limit.count));
  }

  List<Ordering> orderBy(OrderByContext context) {
    return context.orderItem().stream()
        .map(item ->
            new Ordering(expressions.expression(item.expression()), item.descending != null))
        .toList();
  }

  private Item item(SelectItemContext item) {
    if (item.expression() == null) {
      return new AllColumns(
          item.identifier().isEmpty() ? null : Source.table(item.identifier()),
          item.getStart().getStartIndex(),
          item.getStop().getStopIndex() + 1);
    }
    ExpressionNode expression = expressions.expression(item.expression());
    String name =
        item.alias == null
            ? impliedName(item.expression(), expression)
            : Source.name(item.alias).stripLeading();
    return new Named(expression, SqlText.excerpt(name, 0, name.length(), MAX_RESULT_NAME_LENGTH));
  }

  /** A column or a string names itself; anything else is named by its text. */
  private String impliedName(ExpressionContext context, ExpressionNode expression) {
    if (expression instanceof ExpressionNode.ColumnName column) {
      return column.name();
    }
    if (context instanceof PredicateContext predicate
        && predicate.test() == null
        && ExpressionBuilder.withoutParentheses(predicate.operand())
            instanceof ConstantContext constant) {
      if (constant.literal() instanceof StringLiteralContext string && string.BITS() == null) {
        return SqlText.unquote(string.STRING(0).getText()).stripLeading();
      }
      String text = source.textOf(constant, MAX_RESULT_NAME_LENGTH);
      return text.equalsIgnoreCase("NULL") ? "NULL" : text;
    }
    return source.textOf(context, MAX_RESULT_NAME_LENGTH);
  }
}
