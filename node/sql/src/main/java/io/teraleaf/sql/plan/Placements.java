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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the rows of a fragment lie. */
public final class Placements {
  private Placements() {}

  /**
   * The table whose leaves run a fragment: a sharded one that it scans, or else one whose rows are
   * repartitioned for it, or else a reference table.
   */
  public static TableSchema home(Plan fragment) {
    TableSchema scanned = scanned(fragment);
    if (scanned != null && !scanned.options().reference()) {
      return scanned;
    }
    TableSchema sent = repartitioned(fragment);
    return sent != null ? sent : requireNonNull(scanned, "a fragment scans a table");
  }

  private static @Nullable TableSchema scanned(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.table();
      case Exchange _ -> null;
      case Unary unary -> scanned(unary.input());
      default -> {
        TableSchema found = null;
        for (Plan input : Plans.inputsOf(plan)) {
          if (found == null || found.options().reference()) {
            found = Optional.ofNullable(scanned(input)).orElse(found);
          }
        }
        yield found;
      }
    };
  }

  private static @Nullable TableSchema repartitioned(Plan plan) {
    if (plan instanceof Exchange exchange) {
      TableSchema home =
          !exchange.keys().isEmpty() && exchange.input() instanceof Plan.Gather(Plan fragment)
              ? home(fragment)
              : null;
      return home == null || home.options().reference() ? null : home;
    }
    for (Plan input : Plans.inputsOf(plan)) {
      TableSchema found = repartitioned(input);
      if (found != null) {
        return found;
      }
    }
    return null;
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
              case Unary _, HashJoin _ -> isRandom(Plans.ownExpressions(part));
              default -> true;
            });
  }

  private static boolean isRandom(List<Expression> expressions) {
    return !expressions.stream().allMatch(Expression::isDeterministic);
  }

  /** The lists of columns whose hash, unless one of them is NULL, leads to the leaf of a row. */
  public static List<List<Integer>> shardKeys(Plan fragment) {
    return shardKeys(fragment, false);
  }

  /** Whether rows that agree in these keys, NULLs included, lie on one leaf. */
  public static boolean keepsTogether(Plan fragment, List<Expression> keys) {
    List<Integer> columns = keys.stream().map(Placements::hashedColumn).toList();
    return shardKeys(fragment, true).stream().anyMatch(columns::containsAll);
  }

  private static List<List<Integer>> shardKeys(Plan fragment, boolean withNulls) {
    return switch (fragment) {
      case Scan(TableSchema table, List<Integer> columns, var _) ->
          table.options().reference() ? List.of() : among(List.of(table.shardKey()), columns);
      case Filter filter -> shardKeys(filter.input(), withNulls);
      case Plan.Window window -> shardKeys(window.input(), withNulls);
      case Project project -> through(project.input(), project.outputs(), withNulls);
      case Plan.Aggregate aggregate -> through(aggregate.input(), aggregate.keys(), withNulls);
      case Exchange exchange -> {
        List<Integer> key = exchange.keys().stream().map(Placements::hashedColumn).toList();
        yield key.isEmpty() || key.contains(-1) ? List.of() : List.of(key);
      }
      case Plan.Union union -> {
        List<List<Integer>> common =
            new ArrayList<>(shardKeys(union.inputs().getFirst(), withNulls));
        union.inputs().stream()
            .skip(1)
            .forEach(input -> common.retainAll(shardKeys(input, withNulls)));
        yield common;
      }
      case HashJoin join -> among(ofJoin(join, withNulls), join.columns());
      default -> List.of();
    };
  }

  private static List<List<Integer>> through(
      Plan input, List<Expression> outputs, boolean withNulls) {
    return among(
        shardKeys(input, withNulls), outputs.stream().map(Placements::hashedColumn).toList());
  }

  /** An outer join makes NULLs for a missing partner on whichever leaf the row is. */
  private static List<List<Integer>> ofJoin(HashJoin join, boolean withNulls) {
    int width = join.probe().types().size();
    Set<List<Integer>> keys = new LinkedHashSet<>();
    if (!(withNulls && join.keepsUnmatchedBuild())) {
      keys.addAll(shardKeys(join.probe(), withNulls));
    }
    if (!(withNulls && join.keepsUnmatchedProbe())) {
      for (List<Integer> key : shardKeys(join.build(), withNulls)) {
        keys.add(key.stream().map(column -> column + width).toList());
      }
    }
    if (join.kind() == JoinKind.INNER) {
      for (Plan.JoinKey equal : join.keys()) {
        int probe = hashedColumn(equal.probe());
        int build = hashedColumn(equal.build());
        if (probe >= 0
            && build >= 0
            && (keys.contains(List.of(probe)) || keys.contains(List.of(build + width)))) {
          keys.addAll(List.of(List.of(probe), List.of(build + width)));
        }
      }
    }
    return List.copyOf(keys);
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
