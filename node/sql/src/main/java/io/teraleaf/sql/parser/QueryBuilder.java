package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.QueryNode.AllColumns;
import io.teraleaf.sql.ast.QueryNode.DerivedTable;
import io.teraleaf.sql.ast.QueryNode.From;
import io.teraleaf.sql.ast.QueryNode.Item;
import io.teraleaf.sql.ast.QueryNode.Named;
import io.teraleaf.sql.ast.QueryNode.Ordering;
import io.teraleaf.sql.ast.QueryNode.Range;
import io.teraleaf.sql.ast.QueryNode.StoredTable;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parser.SqlParser.ConstantContext;
import io.teraleaf.sql.parser.SqlParser.ExpressionContext;
import io.teraleaf.sql.parser.SqlParser.LimitContext;
import io.teraleaf.sql.parser.SqlParser.OrderByContext;
import io.teraleaf.sql.parser.SqlParser.PredicateContext;
import io.teraleaf.sql.parser.SqlParser.QueryContext;
import io.teraleaf.sql.parser.SqlParser.QueryExpressionContext;
import io.teraleaf.sql.parser.SqlParser.RelationContext;
import io.teraleaf.sql.parser.SqlParser.SelectItemContext;
import io.teraleaf.sql.parser.SqlParser.StringLiteralContext;
import io.teraleaf.sql.text.SqlText;
import java.util.List;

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
    if (context.orderBy() == null && context.limit() == null) {
      return inner;
    }
    if (inner.limit() != null) {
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
        context.limit() == null ? null : range(context.limit()));
  }

  QueryNode query(QueryContext context) {
    return nesting.inQuery(() ->
        new QueryNode(
            context.selectOption().stream().anyMatch(option -> option.distinct != null),
            context.selectItem().stream().map(this::item).toList(),
            context.relation() == null ? null : from(context.relation()),
            expressions.optional(context.where),
            expressions.expressions(context.groupKeys),
            expressions.optional(context.having),
            context.orderBy() == null ? List.of() : orderBy(context.orderBy()),
            context.limit() == null ? null : range(context.limit())));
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
      return new AllColumns(item.identifier().isEmpty() ? null : Source.table(item.identifier()));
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

  private From from(RelationContext relation) {
    if (relation.relation() != null) {
      return from(relation.relation());
    }
    if (relation.tableName() != null) {
      TableNode table = Source.table(relation.tableName());
      return new StoredTable(
          table, relation.alias == null ? table.name() : Source.name(relation.alias));
    }
    if (relation.alias == null) {
      throw new SqlException(
          ErrorCode.DERIVED_TABLE_WITHOUT_ALIAS, "Every derived table must have its own alias");
    }
    return new DerivedTable(
        query(relation.queryExpression()),
        Source.name(relation.alias),
        relation.columns.stream().map(Source::name).toList());
  }
}
