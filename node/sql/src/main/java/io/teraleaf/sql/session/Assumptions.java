package io.teraleaf.sql.session;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The statistics and privileges on which a statement's plan rests. Only its binder and its
 * optimizer add to them. Where they do not hold, the statement is bound anew, which gives any
 * error.
 */
public final class Assumptions {
  /** Below this, any plan is quick. */
  private static final long LEAST_ROWS = 1000;

  /** Below this, a sample cannot tell one share from another. */
  private static final double LEAST_SHARE = 0.001;

  private static final int TOLERATED_FACTOR = 4;

  private record Size(TableSchema table, long rows, long version) {}

  /** The share of rows that passed some conditions, with the values of their parameters. */
  private record Share(
      Size size, List<Expression> conditions, Map<Integer, Value> values, double share) {}

  private final Map<String, Size> sizes = new HashMap<>();
  private final List<Share> shares = new ArrayList<>();

  private final Needs needs = new Needs();

  private boolean unsafeUpdate;

  /** Notes that the statement is one that {@code sql_safe_updates} forbids. */
  public void addUnsafeUpdate() {
    unsafeUpdate = true;
  }

  public Needs needs() {
    return needs;
  }

  /** The same number each time that it is asked about a table. */
  public long rows(TableSchema table, Statistics statistics) {
    return size(table, statistics).rows;
  }

  /** Notes that other values of the conditions' parameters may call for another plan. */
  public void addShare(
      TableSchema table,
      List<Expression> conditions,
      List<Value> parameters,
      double share,
      Statistics statistics) {
    Map<Integer, Value> values = new HashMap<>();
    for (Expression part : conditions.stream().flatMap(Expression::descendants).toList()) {
      if (part instanceof Expression.Parameter parameter) {
        values.put(parameter.index(), parameters.get(parameter.index()));
      }
    }
    Size size = size(table, statistics);
    if (!values.isEmpty() && size.rows >= TOLERATED_FACTOR * LEAST_ROWS) {
      shares.add(new Share(size, conditions, values, share));
    }
  }

  /**
   * Whether the plan suits the user, the tables as they are now, and a run with these parameters.
   */
  public boolean holdFor(List<Value> parameters, SessionView session) {
    if (!needs.areMetIn(session) || (unsafeUpdate && session.safeUpdates())) {
      return false;
    }
    if (sizes.isEmpty()) {
      return true;
    }
    Statistics statistics = session.statistics();
    for (Size size : sizes.values()) {
      if (!areAlike((double) size.rows, (double) statistics.rows(size.table), LEAST_ROWS)
          || size.version != statistics.version(size.table)) {
        return false;
      }
    }
    for (Share share : shares) {
      if (!holds(share, parameters, statistics)) {
        return false;
      }
    }
    return true;
  }

  private static boolean holds(Share then, List<Value> parameters, Statistics statistics) {
    if (then.values.entrySet().stream()
        .allMatch(value -> value.getValue().equals(parameters.get(value.getKey())))) {
      return true;
    }
    double now = statistics.share(then.size.table, then.conditions, parameters).orElse(then.share);
    return areAlike(then.share, now, Math.max(LEAST_SHARE, (double) LEAST_ROWS / then.size.rows));
  }

  private static boolean areAlike(double one, double other, double least) {
    return Math.max(one, other) < TOLERATED_FACTOR * Math.max(least, Math.min(one, other));
  }

  private Size size(TableSchema table, Statistics statistics) {
    return sizes.computeIfAbsent(
        table.database() + '\0' + table.name() + '\0' + table.id(),
        _ -> new Size(table, statistics.rows(table), statistics.version(table)));
  }
}
