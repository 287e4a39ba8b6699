package io.teraleaf.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The parts of a plan that go to leaves. */
public final class SentFragments {
  private SentFragments() {}

  public static List<Plan> of(Plan plan) {
    if (plan instanceof Plan.Apply apply) {
      Plan subquery =
          OuterRefs.replace(
              apply.subquery(),
              apply.correlation(),
              value -> new Expression.Parameter(0, value.type()));
      return Stream.concat(of(apply.input()).stream(), of(subquery).stream()).toList();
    }
    List<Plan> fragments = new ArrayList<>();
    if (plan instanceof Plan.Gather(Plan fragment)) {
      fragments.add(withoutExchanges(fragment));
    }
    Plans.inputsOf(plan).forEach(input -> fragments.addAll(of(input)));
    return fragments;
  }

  private static Plan withoutExchanges(Plan plan) {
    return plan instanceof Plan.Exchange
        ? new Plan.Receive(0, plan.types())
        : Plans.mapInputs(plan, SentFragments::withoutExchanges);
  }

  public static void assertSurviveTheCodec(Plan plan) {
    for (Plan fragment : of(plan)) {
      ByteWriter out = new ByteWriter();
      PlanCodec.write(out, fragment);
      ByteReader in = new ByteReader(out.toByteArray());
      assertThat(PlanCodec.read(in)).isEqualTo(fragment);
      assertThat(in.remaining()).isZero();
    }
  }
}
