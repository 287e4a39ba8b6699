package io.teraleaf.sql.plan;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.SentFragments;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.text.Literals;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanCodecTest {
  @Test
  void refusesEveryTruncation() {
    String sql =
        "SELECT t.s, SUM(u.a) FROM t LEFT JOIN t u ON t.a = u.b AND t.d < u.d WHERE t.a IN (1, 2) GROUP BY 1";
    byte[] bytes =
        encode(SentFragments.of(new FakeSession().select(sql).query().root()).getFirst());
    for (int length = 0; length < bytes.length; length++) {
      ByteReader in = new ByteReader(bytes, 0, length);
      assertThatThrownBy(() -> PlanCodec.read(in)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void refusesPlansAndExpressionsThatAreTooDeep() {
    Plan plan = Plans.ONE_ROW;
    Expression condition = Literals.of(1);
    for (int level = 0; level < 256; level++) {
      plan = new Plan.Limit(plan, 0, 1);
      condition = new Expression.Not(condition);
    }
    for (Plan deep : List.of(plan, new Plan.Filter(Plans.ONE_ROW, condition))) {
      assertThatThrownBy(() -> PlanCodec.read(new ByteReader(encode(deep))))
          .hasMessageContaining("more than 256");
    }
  }

  private static byte[] encode(Plan plan) {
    ByteWriter out = new ByteWriter();
    PlanCodec.write(out, plan);
    return out.toByteArray();
  }
}
