package io.teraleaf.execution.profile;

import io.teraleaf.sql.optimizer.AggregateSplit;
import io.teraleaf.sql.optimizer.Estimates;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Finds the estimate for each operator of a profile, by walking it beside the plan. So estimates
 * need not travel with plans. The two differ in shape: a run drops or cuts exchanges, splits the
 * aggregates above them, and adds filters and projections for joins.
 */
final class ExpectedRows {
  private static final Set<String> ADDED_BY_RUNS =
      Set.of("Filter", "Project", "ColumnStoreFilter", "RowStoreFilter");

  private final IdentityHashMap<OperatorProfile, Long> rows = new IdentityHashMap<>();

  ExpectedRows(Query query, OperatorProfile root, Estimates estimates) {
    Walk walk = new Walk(estimates);
    List<OperatorProfile> inputs = root.inputs();
    int own = inputs.size() - query.subqueries().size();
    walk.match(query.root(), root, inputs.subList(0, own), new ArrayDeque<>());
    for (int index = own; index < inputs.size(); index++) {
      Plan plan = query.subqueries().get(index - own).plan();
      walk.match(plan, inputs.get(index).inputs().getFirst(), new ArrayDeque<>());
    }
  }

  OptionalLong of(OperatorProfile operator) {
    Long expected = rows.get(operator);
    return expected == null ? OptionalLong.empty() : OptionalLong.of(expected);
  }

  private final class Walk {
    private final Estimates estimates;

    Walk(Estimates estimates) {
      this.estimates = estimates;
    }

    void match(Plan plan, OperatorProfile ran, Deque<Plan.Exchange> received) {
      match(plan, ran, ran.inputs(), received);
    }

    /** {@code received} collects the fragment's exchanges, in the order of their senders. */
    void match(
        Plan plan,
        OperatorProfile ran,
        List<OperatorProfile> inputs,
        Deque<Plan.Exchange> received) {
      if (plan instanceof Plan.Exchange exchange && receives(ran)) {
        note(ran, plan);
        received.add(exchange);
      } else if (PlanText.name(plan).equals(ran.name())) {
        note(ran, plan);
        matchInputs(plan, inputs, received);
      } else if (plan instanceof Plan.Exchange(Plan.Gather(Plan fragment), var _)
          && !leadsToReceive(ran)) {
        match(fragment, ran, inputs, received);
      } else if (ADDED_BY_RUNS.contains(ran.name())) {
        note(ran, plan);
        match(plan, inputs.getFirst(), received);
      } else if (plan instanceof Plan.Filter || plan instanceof Plan.Project) {
        match(((Plan.Unary) plan).input(), ran, inputs, received);
      }
    }

    private void matchInputs(
        Plan plan, List<OperatorProfile> inputs, Deque<Plan.Exchange> received) {
      if (plan instanceof Plan.Gather(Plan fragment)) {
        matchFragment(fragment, inputs);
        return;
      }
      List<Plan> planned =
          Plans.inputsOf(
              plan instanceof Plan.Aggregate whole
                      && whole.input() instanceof Plan.Exchange exchange
                      && receives(inputs.getFirst())
                  ? AggregateSplit.acrossExchange(whole, exchange)
                  : plan);
      for (int index = 0; index < Math.min(planned.size(), inputs.size()); index++) {
        match(planned.get(index), inputs.get(index), received);
      }
    }

    /** The fragment's own profile, if it ran anywhere, is followed by those of its senders. */
    private void matchFragment(Plan fragment, List<OperatorProfile> profiles) {
      if (profiles.isEmpty()) {
        return;
      }
      Deque<Plan.Exchange> received = new ArrayDeque<>();
      match(fragment, profiles.getFirst(), received);
      if (received.size() != profiles.size() - 1) {
        return;
      }
      for (OperatorProfile sender : profiles.subList(1, profiles.size())) {
        Plan.Exchange exchange = received.remove();
        note(sender, exchange);
        matchFragment(
            exchange.input() instanceof Plan.Gather(Plan below) ? below : exchange.input(),
            sender.inputs());
      }
    }

    private void note(OperatorProfile ran, Plan plan) {
      rows.put(ran, Math.round(estimates.rows(plan)));
    }
  }

  private static boolean receives(OperatorProfile operator) {
    return operator.name().equals("Receive");
  }

  private static boolean leadsToReceive(OperatorProfile operator) {
    return receives(operator)
        || (ADDED_BY_RUNS.contains(operator.name())
            && leadsToReceive(operator.inputs().getFirst()));
  }
}
