package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves expressions from the rows of a query to its groups. */
final class Grouping {
  private static final String MODE_NOTE = "; this is incompatible with sql_mode=only_full_group_by";

  private final Scope scope;
  private final List<Expression> keys;
  private final @Nullable Rollup rollup;
  private final Aggregates aggregates;
  private final Plan rows;
  private final List<Expression> rowConditions;
  private @Nullable Set<Integer> settledColumns;

  /** The {@code rowConditions} are the conjuncts of WHERE. */
  Grouping(
      Scope scope,
      List<Expression> keys,
      @Nullable Rollup rollup,
      Aggregates aggregates,
      Plan rows,
      List<Expression> rowConditions) {
    this.rollup = rollup;
    this.rows = rows;
    this.scope = scope;
    this.keys = keys;
    this.aggregates = aggregates;
    this.rowConditions = rowConditions;
  }

  /** Gives the columns that lifted expressions read, so it is called after them. */
  Plan plan() {
    Plan groups = SharedValues.extractFrom(new Plan.Aggregate(rows, keys, aggregates.calls()));
    return rollup == null ? groups : rollup.plan((Plan.Aggregate) groups);
  }

  /** Without {@code onlyFullGroupBy}, a column that is not grouped gives any row's value. */
  List<Expression> lift(List<Expression> expressions, String clause, boolean onlyFullGroupBy) {
    List<Expression> lifted = new ArrayList<>();
    for (Expression expression : expressions) {
      int number = lifted.size() + 1;
      lifted.add(lift(expression, onlyFullGroupBy, field -> notGrouped(number, clause, field)));
    }
    return List.copyOf(lifted);
  }

  Expression liftHaving(Expression condition, boolean onlyFullGroupBy) {
    return lift(
        condition,
        onlyFullGroupBy,
        field -> Scope.unknownColumn(field.column().name(), HavingNames.CLAUSE));
  }

  private Expression lift(
      Expression expression,
      boolean onlyFullGroupBy,
      Function<Scope.Field, SqlException> notGrouped) {
    // A constant that is a key is NULL in the totals, like any other.
    int key = rollup == null ? -1 : keys.indexOf(expression);
    return key >= 0
        ? new ColumnRef(key, expression.type())
        : liftPart(
            expression,
            column -> {
              if (onlyFullGroupBy && !isOneValuePerGroup(column)) {
                throw notGrouped.apply(scope.fields().get(column.index()));
              }
              return aggregates.anyValue(column);
            });
  }

  private Expression liftPart(Expression part, UnaryOperator<ColumnRef> asAggregate) {
    if (Rollup.isGrouping(part)) {
      return grouping(part.children());
    }
    // Functions expect some arguments to stay literals.
    int key = part instanceof Literal ? -1 : keys.indexOf(part);
    if (key >= 0) {
      return new ColumnRef(key, part.type());
    }
    if (!(part instanceof ColumnRef column)) {
      return part.mapChildren(child -> liftPart(child, asAggregate));
    }
    int call =
        aggregates.callIndex(aggregates.callIndex(column) < 0 ? asAggregate.apply(column) : column);
    return new ColumnRef(keys.size() + (rollup == null ? 0 : 1) + call, column.type());
  }

  private Expression grouping(List<Expression> arguments) {
    for (int index = 0; index < arguments.size(); index++) {
      if (!keys.contains(arguments.get(index))) {
        throw new SqlException(
            ErrorCode.GROUPING_ARGUMENT_NOT_KEY,
            "Argument #" + (index + 1) + " of GROUPING function is not in GROUP BY");
      }
    }
    return rollup == null ? Literals.of(0) : rollup.grouping(arguments);
  }

  /** Replaces each largest part that is one of the keys with that key's column. */
  static Expression replace(
      Expression expression, List<Expression> keys, Function<ColumnRef, Expression> otherColumn) {
    // Functions expect some arguments to stay literals.
    int key = expression instanceof Literal ? -1 : keys.indexOf(expression);
    if (key >= 0) {
      return new ColumnRef(key, expression.type());
    }
    return expression instanceof ColumnRef column
        ? otherColumn.apply(column)
        : expression.mapChildren(child -> replace(child, keys, otherColumn));
  }

  private boolean isOneValuePerGroup(ColumnRef column) {
    if (rollup != null) {
      // A total has rows of many keys.
      return false;
    }
    if (settledColumns == null) {
      settledColumns =
          Dependencies.closure(
              rows,
              IntStream.range(0, scope.fields().size()).filter(this::isFixed).boxed().toList());
    }
    return settledColumns.contains(column.index());
  }

  /** Whether a column is a key, or WHERE holds it equal to a constant or to a key. */
  private boolean isFixed(int column) {
    return keys.contains(scope.fields().get(column).value())
        || rowConditions.stream()
            .anyMatch(condition ->
                condition
                        instanceof
                        Comparison(ComparisonOperator operator, Expression left, Expression right)
                    && operator == ComparisonOperator.EQUAL
                    && (fixes(column, left, right) || fixes(column, right, left)));
  }

  private boolean fixes(int column, Expression side, Expression otherSide) {
    return uncast(side).equals(scope.fields().get(column).value())
        && (otherSide.isConstant() || keys.contains(uncast(otherSide)));
  }

  /** Looks through a conversion that keeps different values apart. */
  static Expression uncast(Expression expression) {
    return expression instanceof Cast(Expression operand, SqlType type)
            && ((operand.type().isExact()
                    && type.isExact()
                    && type.scale() >= operand.type().scale())
                || (operand.type().kind() == TypeKind.DATE && type.kind() == TypeKind.DATETIME))
        ? operand
        : expression;
  }

  private SqlException notGrouped(int number, String clause, Scope.Field field) {
    return keys.isEmpty()
        ? new SqlException(
            ErrorCode.AGGREGATE_WITHOUT_GROUP_BY,
            "In aggregated query without GROUP BY, expression #%s of %s contains nonaggregated column '%s'%s"
                .formatted(number, clause, field.fullName(), MODE_NOTE))
        : new SqlException(
            ErrorCode.NOT_IN_GROUP_BY,
            "Expression #%s of %s is not in GROUP BY clause and contains nonaggregated column '%s' which is not functionally dependent on columns in GROUP BY clause%s"
                .formatted(number, clause, field.fullName(), MODE_NOTE));
  }
}
