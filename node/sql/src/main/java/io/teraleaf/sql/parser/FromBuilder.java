package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.QueryNode.From;
import io.teraleaf.sql.ast.QueryNode.JoinKind;
import io.teraleaf.sql.ast.QueryNode.JoinedTables;
import io.teraleaf.sql.ast.QueryNode.Match;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parser.SqlParser.IndexHintContext;
import io.teraleaf.sql.parser.SqlParser.JoinStepContext;
import io.teraleaf.sql.parser.SqlParser.RelationContext;
import io.teraleaf.sql.parser.SqlParser.RelationsContext;
import io.teraleaf.sql.parser.SqlParser.TableFactorContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds one FROM clause. */
final class FromBuilder {
  private static final Match EVERY_PAIR = new QueryNode.Using(List.of());

  /** A join whose right side is still being read. */
  private record Open(From left, JoinKind kind) {}

  private final Source source;
  private final QueryBuilder queries;
  private final ExpressionBuilder expressions;
  private int tables;

  FromBuilder(Source source, QueryBuilder queries, ExpressionBuilder expressions) {
    this.source = source;
    this.queries = queries;
    this.expressions = expressions;
  }

  From from(RelationsContext context) {
    List<RelationContext> relations = context.relation();
    From all = relation(relations.getFirst());
    for (RelationContext next : relations.subList(1, relations.size())) {
      all = new JoinedTables(all, relation(next), JoinKind.INNER, EVERY_PAIR);
    }
    return all;
  }

  private From relation(RelationContext context) {
    List<JoinStepContext> steps = context.joinStep();
    Set<JoinStepContext> conditionless = withoutCondition(steps);
    Deque<Open> open = new ArrayDeque<>();
    From current = factor(context.tableFactor());
    for (JoinStepContext step : steps) {
      if (step.tableFactor() == null) {
        Open join = open.pop();
        current = new JoinedTables(join.left, current, join.kind, match(step));
      } else if (step.natural != null || conditionless.contains(step)) {
        Match match = step.natural == null ? EVERY_PAIR : new QueryNode.Natural();
        current = new JoinedTables(current, factor(step.tableFactor()), kind(step), match);
      } else {
        open.push(new Open(current, kind(step)));
        current = factor(step.tableFactor());
      }
    }
    return current;
  }

  /** The joins that could have a condition and get none, which only inner ones may. */
  private Set<JoinStepContext> withoutCondition(List<JoinStepContext> steps) {
    Deque<JoinStepContext> waiting = new ArrayDeque<>();
    for (JoinStepContext step : steps) {
      if (step.tableFactor() == null) {
        if (waiting.poll() == null) {
          throw source.errorAt(step.getStart());
        }
      } else if (step.natural == null) {
        waiting.push(step);
      }
    }
    for (JoinStepContext join : waiting) {
      if (join.side != null) {
        throw source.errorAt(join.getStart());
      }
    }
    return new HashSet<>(waiting);
  }

  private static JoinKind kind(JoinStepContext join) {
    return join.side == null ? JoinKind.INNER : JoinKind.valueOf(Source.upperCase(join.side));
  }

  private Match match(JoinStepContext condition) {
    return condition.expression() == null
        ? new QueryNode.Using(condition.identifier().stream().map(Source::name).toList())
        : new QueryNode.On(expressions.expression(condition.expression()));
  }

  private From factor(TableFactorContext factor) {
    if (factor.relations() != null
        && factor.alias == null
        && factor.lateral == null
        && factor.queryTail() == null) {
      return from(factor.relations());
    }
    if (++tables > QueryNode.MAX_TABLES) {
      throw QueryNode.tooManyTables();
    }
    if (factor.tableName() != null) {
      TableNode table = Source.table(factor.tableName());
      return queries.table(
          table,
          factor.alias == null ? table.name() : Source.name(factor.alias),
          hintedIndexes(source, factor.indexHint()));
    }
    if (factor.alias == null) {
      throw new SqlException(
          ErrorCode.DERIVED_TABLE_WITHOUT_ALIAS, "Every derived table must have its own alias");
    }
    return new QueryNode.DerivedTable(
        query(factor),
        Source.name(factor.alias),
        QueryBuilder.names(factor.columnNames()),
        factor.lateral != null);
  }

  /** The query within a factor's parentheses, which may open with further ones. */
  private QueryExpression query(TableFactorContext factor) {
    if (factor.openQuery() != null) {
      return queries.query(factor.openQuery());
    }
    RelationContext inner = factor.relations().relation(0);
    TableFactorContext first = inner.tableFactor();
    if (first.tableName() != null
        || first.alias != null
        || first.lateral != null
        || !inner.joinStep().isEmpty()
        || factor.relations().relation().size() > 1) {
      throw source.errorAt(factor.getStop());
    }
    return queries.continued(query(first), factor.queryTail());
  }

  static List<String> hintedIndexes(Source source, List<IndexHintContext> hints) {
    Set<String> kinds = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (IndexHintContext hint : hints) {
      String kind = Source.upperCase(hint.kind);
      if (hint.hintedIndex().isEmpty() && !kind.equals("USE")) {
        throw source.errorAt(hint.getStop());
      }
      kinds.add(kind);
      hint.hintedIndex().forEach(index -> names.add(Source.name(index)));
    }
    if (kinds.contains("USE") && kinds.contains("FORCE")) {
      throw new SqlException(ErrorCode.WRONG_USAGE, "Incorrect usage of USE INDEX and FORCE INDEX");
    }
    return List.copyOf(names);
  }
}
