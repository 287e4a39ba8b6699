package io.teraleaf.execution.operator;

import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** One input of a join, which may be started again to play the other role. */
final class JoinSide {
  /** Starting again repeats the joins within, and each of those may start its own sides again. */
  private static final int MAX_REPEATED_JOINS = 2;

  private final Plan plan;
  private final Operators operators;
  private final List<KeyFilter> filters = new ArrayList<>(0);
  private Operator operator;

  JoinSide(Plan plan, Operators operators) {
    this.plan = plan;
    this.operators = operators;
    operator = operators.build(plan);
  }

  Operator operator() {
    return operator;
  }

  void filterBy(KeyFilter filter) {
    filters.add(filter);
    operator.filterBy(filter);
  }

  /** Whether its rows come straight from scans, so that little is lost by starting again. */
  boolean canStartAgain() {
    return streamsFromScans(plan) && Plans.joinCount(plan) <= MAX_REPEATED_JOINS;
  }

  void startAgain() {
    operator.close();
    operator = operators.build(plan);
    filters.forEach(operator::filterBy);
  }

  /** The size of its largest table, which it will hardly exceed; the largest long if unknown. */
  long mostRows() {
    return streamsFromScans(plan) ? largestTable(plan) : Long.MAX_VALUE;
  }

  private long largestTable(Plan part) {
    return part instanceof Plan.Scan scan
        ? operators.tableRows(scan)
        : Plans.inputsOf(part).stream().mapToLong(this::largestTable).max().orElse(0);
  }

  private static boolean streamsFromScans(Plan plan) {
    return switch (plan) {
      case Plan.Scan _ -> true;
      case Plan.Filter filter -> streamsFromScans(filter.input());
      case Plan.Project project -> streamsFromScans(project.input());
      case Plan.HashJoin join -> streamsFromScans(join.probe()) && streamsFromScans(join.build());
      default -> false;
    };
  }
}
