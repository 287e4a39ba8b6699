package io.teraleaf.sql.parser;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.QueryNode.AllColumns;
import io.teraleaf.sql.ast.QueryNode.Item;
import io.teraleaf.sql.ast.QueryNode.Named;
import io.teraleaf.sql.ast.QueryNode.Ordering;
import io.teraleaf.sql.ast.QueryNode.Range;
import io.teraleaf.sql.ast.TableNode;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds queries from the parse tree. */
final class QueryBuilder {
  private static final int MAX_RESULT_NAME_LENGTH = 255;

  private final Source source;
  private final Nesting nesting;
  private final ExpressionBuilder expressions;
  private final CommonTableNames commonTables = new CommonTableNames();

  QueryBuilder(Source source, Nesting nesting, ExpressionBuilder expressions) {
    this.source = source;
    this.nesting = nesting;
    this.expressions = expressions;
  }

  QueryExpression query(QueryExpressionContext context) {
    return query(context.with(), context.queryBody());
  }

  QueryExpression query(SqlParser.OpenQueryContext context) {
    return context.with() == null
        ? continued(simple(context.simpleQuery()), context.queryTail())
        : query(context.with(), context.queryBody());
  }

  QueryExpression query(SqlParser.@Nullable WithContext with, SqlParser.QueryBodyContext body) {
    return with == null
        ? continued(primary(body.queryPrimary()), body.queryTail())
        : commonTables.within(
            with,
            this,
            tables -> new QueryExpression.With(tables, nesting.inQuery(() -> query(null, body))));
  }

  /** Builds a statement that may name the tables of a WITH clause before it. */
  <T> T after(SqlParser.@Nullable WithContext with, Supplier<T> build) {
    return with == null ? build.get() : commonTables.within(with, this, _ -> build.get());
  }

  /** What a name in FROM means: a common table if one is in view, and else a stored one. */
  QueryNode.From table(TableNode name, String alias, List<String> hintedIndexes) {
    return commonTables
        .read(name)
        .<QueryNode.From>map(table -> new QueryNode.DerivedTable(table, alias, List.of(), false))
        .orElseGet(() -> new QueryNode.StoredTable(name, alias, hintedIndexes));
  }

  static List<String> names(SqlParser.@Nullable ColumnNamesContext names) {
    return names == null ? List.of() : names.identifier().stream().map(Source::name).toList();
  }

  private QueryExpression primary(SqlParser.QueryPrimaryContext context) {
    return context.simpleQuery() == null
        ? query(context.queryExpression())
        : simple(context.simpleQuery());
  }

  private QueryExpression simple(SqlParser.SimpleQueryContext context) {
    if (context.query() != null) {
      return select(context.query());
    }
    if (context.tableName() != null) {
      TableNode name = Source.table(context.tableName());
      return QueryNode.selectingAll(table(name, name.name(), List.of()));
    }
    return nesting.inQuery(() ->
        new QueryExpression.Rows(
            context.valuesRow().stream()
                .map(row -> expressions.expressions(row.expression()))
                .toList()));
  }

  /** A query with the set operations, ORDER BY, LIMIT and locking clauses that follow it. */
  QueryExpression continued(QueryExpression first, SqlParser.@Nullable QueryTailContext tail) {
    if (tail == null) {
      return first;
    }
    List<QueryExpression> operands = new ArrayList<>(List.of(first));
    tail.setStep().forEach(step -> operands.add(primary(step.queryPrimary())));
    if (!tail.locking().isEmpty()) {
      operands.add(locked(operands.removeLast(), locking(tail.locking())));
    }
    QueryExpression body = compound(operands, tail.setStep());
    return tail.orderBy() == null && tail.limit() == null
        ? body
        : ordered(
            body,
            tail.orderBy() == null ? List.of() : orderBy(tail.orderBy()),
            tail.limit() == null ? null : range(tail.limit()));
  }

  /** INTERSECT binds more tightly than UNION and EXCEPT. */
  private static QueryExpression compound(
      List<QueryExpression> operands, List<SqlParser.SetStepContext> operators) {
    List<QueryExpression.Step> terms = new ArrayList<>();
    List<QueryExpression.Step> factors = new ArrayList<>();
    for (int index = operators.size() - 1; index >= 0; index--) {
      var operator =
          QueryExpression.SetOperator.valueOf(Source.upperCase(operators.get(index).operator));
      boolean all = operators.get(index).all != null;
      if (operator == QueryExpression.SetOperator.INTERSECT) {
        factors.add(new QueryExpression.Step(operator, all, operands.get(index + 1)));
      } else {
        terms.add(new QueryExpression.Step(operator, all, chain(operands.get(index + 1), factors)));
        factors.clear();
      }
    }
    return chain(chain(operands.getFirst(), factors), terms);
  }

  private static QueryExpression chain(
      QueryExpression first, List<QueryExpression.Step> lastToFirst) {
    return lastToFirst.isEmpty()
        ? first
        : new QueryExpression.Compound(first, List.copyOf(lastToFirst.reversed()));
  }

  private static QueryExpression locked(QueryExpression query, List<QueryNode.Locking> clauses) {
    if (!(query instanceof QueryNode select)) {
      throw SqlException.notSupported("a locking clause that follows no single SELECT");
    }
    return select.withEnding(
        select.orderBy(), select.limit(), Lists.concat(select.locking(), clauses));
  }

  private static QueryExpression ordered(
      QueryExpression body, List<Ordering> orderBy, @Nullable Range limit) {
    return body instanceof QueryNode select && select.limit() == null
        ? select.withEnding(orderBy.isEmpty() ? select.orderBy() : orderBy, limit, select.locking())
        : new QueryExpression.Ordered(body, orderBy, limit);
  }

  private QueryNode select(QueryContext context) {
    return nesting.inQuery(() ->
        new QueryNode(
            context.selectOption().stream().anyMatch(option -> option.distinct != null),
            context.selectItem().stream().map(this::item).toList(),
            context.relations() == null
                ? null
                : new FromBuilder(source, this, expressions).from(context.relations()),
            expressions.optional(context.where),
            expressions.expressions(context.groupKeys),
            context.rollup != null,
            expressions.optional(context.having),
            context.namedWindow().stream()
                .map(new WindowBuilder(source, expressions)::named)
                .toList(),
            List.of(),
            null,
            List.of()));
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
    return new Range(
        limit.offset == null ? 0 : source.count(limit.offset), source.count(limit.count));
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
        item.alias != null
            ? Source.name(item.alias).stripLeading()
            : !item.getStart().getText().startsWith("@")
                ? impliedName(item.expression(), expression)
                : source.textOf(item, MAX_RESULT_NAME_LENGTH);
    return new Named(
        expression,
        SqlText.excerpt(name, 0, name.length(), MAX_RESULT_NAME_LENGTH),
        item.alias != null);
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
