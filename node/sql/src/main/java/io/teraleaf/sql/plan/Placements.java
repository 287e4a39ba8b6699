package io.teraleaf.sql.plan;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan.Exchange;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Unary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the rows of a fragment lie. */
public final class Placements {
  private Placements() {}

  /** The table whose leaves run a fragment: a sharded one, if it scans any. */
  public static TableSchema home(Plan fragment) {
    return requireNonNull(findHome(fragment), "a fragment scans a table");
  }

  private static @Nullable TableSchema findHome(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.table();
      case Exchange _ -> null;
      case Unary unary -> findHome(unary.input());
      case HashJoin join -> {
        TableSchema probe = findHome(join.probe());
        yield probe != null && !probe.options().reference()
            ? probe
            : Optional.ofNullable(findHome(join.build())).orElse(probe);
      }
      default -> null;
    };
  }

  /** Whether every leaf would give all of its rows, and the same ones. */
  public static boolean isOnEveryLeaf(Plan fragment) {
    return !Plans.contains(
        fragment,
        part ->
            switch (part) {
              // The copies of a reference table have different row ids.
              case Scan scan ->
                  !scan.table().options().reference() || scan.columns().contains(RowIds.COLUMN);
              case Exchange _ -> true;
              case Unary unary -> isRandom(Plans.expressionsOf(unary));
              case HashJoin join -> isRandom(join.residual());
              default -> true;
            });
  }

  private static boolean isRandom(List<Expression> expressions) {
    return !expressions.stream().allMatch(Expression::isDeterministic);
  }

  /** The lists of columns whose hash, unless one of them is NULL, leads to the leaf of a row. */
  public static List<List<Integer>> shardKeys(Plan fragment) {
    return switch (fragment) {
      case Scan(TableSchema table, List<Integer> columns, var _) ->
          table.options().reference() ? List.of() : among(List.of(table.shardKey()), columns);
      case Filter filter -> shardKeys(filter.input());
      case Project project ->
          among(
              shardKeys(project.input()),
              project.outputs().stream().map(Placements::hashedColumn).toList());
      case Exchange exchange -> {
        List<Integer> key = exchange.keys().stream().map(Placements::hashedColumn).toList();
        yield key.isEmpty() || key.contains(-1) ? List.of() : List.of(key);
      }
      case HashJoin join -> {
        int width = join.probe().types().size();
        List<List<Integer>> both = new ArrayList<>(shardKeys(join.probe()));
        for (List<Integer> key : shardKeys(join.build())) {
          both.add(key.stream().map(column -> column + width).toList());
        }
        yield among(both, join.columns());
      }
      default -> List.of();
    };
  }

  private static List<List<Integer>> among(List<List<Integer>> keys, List<Integer> columns) {
    return keys.stream()
        .filter(key -> !key.isEmpty() && columns.containsAll(key))
        .map(key -> key.stream().map(columns::indexOf).toList())
        .toList();
  }

  /**
   * The column that has the same hashes as an expression, or -1. More digits keep a number's hash,
   * but another scale, collation or kind of value does not.
   */
  public static int hashedColumn(Expression expression) {
    if (expression instanceof Cast(Expression operand, SqlType type)
        && operand.type().isExact()
        && type.kind() == TypeKind.DECIMAL
        && type.scale() == operand.type().scale()
        && type.precision() >= operand.type().precision()) {
      return hashedColumn(operand);
    }
    return expression instanceof ColumnRef column ? column.index() : -1;
  }
}
