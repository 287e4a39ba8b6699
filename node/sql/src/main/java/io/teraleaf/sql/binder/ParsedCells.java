package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.values.ExpressionCells;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Parses and binds cells one by one, so that no syntax tree holds a whole VALUES list. */
public final class ParsedCells implements ExpressionCells {
  private static final int MAX_REMEMBERED_CELLS = 4096;

  private record Written(String text, SqlType target) {}

  private final StatementBinder binder;
  private final SqlMode mode;
  private final Map<Written, Expression> remembered = new HashMap<>();

  public ParsedCells(StatementBinder binder, SqlMode mode) {
    this.mode = mode;
    this.binder = binder;
  }

  @Override
  public Optional<Expression> bind(String text, TableSchema table, SqlType target) {
    Written written = new Written(text, target);
    Expression known = remembered.get(written);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<Expression> cell =
        StatementParser.parseExpression(text, mode)
            .map(node -> binder.bindCell(node, table, target));
    if (remembered.size() < MAX_REMEMBERED_CELLS) {
      cell.filter(ParsedCells::servesManyRows).ifPresent(value -> remembered.put(written, value));
    }
    return cell;
  }

  @Override
  public List<Query.Subquery> subqueries() {
    return binder.subqueries();
  }

  /** A subquery may hide a random value. */
  private static boolean servesManyRows(Expression cell) {
    return cell.isDeterministic()
        && cell.descendants()
            .noneMatch(part ->
                part instanceof Expression.ScalarSubquery || part instanceof Expression.InSubquery);
  }
}
