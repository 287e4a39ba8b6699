package io.teraleaf.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreparedStatementTest {
  private static final List<Literal> ARGUMENTS =
      List.of(
          Literals.of(1),
          Literals.of(2),
          Literals.of(3_000_000_000L),
          Literals.number("18446744073709551615"),
          Literals.number("1.5"),
          Literals.number("2.25"),
          Literals.number("2e0"),
          Literals.of("a"),
          Literals.of("a".repeat(300)),
          Literals.of("a".repeat(70_000)),
          Literals.of(new byte[] {-1}),
          new Literal(Value.of(1), SqlType.DATE),
          new Literal(Value.NULL, SqlType.BIGINT));

  private final FakeSession session = new FakeSession();

  @Test
  void describesItsPlaceholdersAndColumns() {
    PreparedStatement prepared = prepare("SELECT a, '?', ? /* ? */ FROM t WHERE b = ? LIMIT ?");

    assertThat(prepared.placeholderCount()).isEqualTo(3);
    assertThat(prepared.columns()).extracting(ResultColumn::name).containsExactly("a", "?", "?");
    assertThat(prepare("COMMIT").columns()).isEmpty();
  }

  @Test
  void runsWithArgumentsOfOneTypeShareAPlan() {
    PreparedStatement prepared = prepare("UPDATE t SET s = ? WHERE b = ?");
    PlannedStatement first = run(prepared, Literals.of("x"), Literals.of(1));

    PlannedStatement second = run(prepared, Literals.of("y".repeat(300)), Literals.of(2));
    PlannedStatement third = run(prepared, Literals.NULL, Literals.of(3));

    assertThat(second.statement()).isSameAs(first.statement());
    assertThat(third.statement()).isSameAs(first.statement());
    assertThat(third.parameters()).containsExactly(Value.NULL, Value.of(3));
  }

  @Test
  void nullsInAnyCellsSoonNeedNoNewPlan() {
    PreparedStatement prepared = prepare("INSERT t (a) VALUES (?)" + ",(?)".repeat(99));
    Random random = new Random(1);
    Set<Statement> plans = Collections.newSetFromMap(new IdentityHashMap<>());

    for (int round = 0; round < 200; round++) {
      List<Literal> cells =
          random
              .ints(100, 0, 2)
              .mapToObj(bit -> bit == 0 ? Literals.NULL : Literals.of(7))
              .toList();
      PlannedStatement planned = prepared.plan(cells, session);
      assertThat(planned.parameters()).isEqualTo(cells.stream().map(Literal::value).toList());
      plans.add(planned.statement());
    }

    assertThat(plans).hasSizeLessThan(20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ?, a FROM t WHERE b = ?",
        "SELECT a FROM t WHERE s = ? LIMIT ?",
        "SELECT a FROM t LIMIT ? OFFSET ?",
        "SELECT round(?, ?)",
        "SELECT COUNT(*) FROM t GROUP BY a + ? HAVING COUNT(*) > ?",
        "DELETE FROM t WHERE d IN (?, 1) LIMIT ?",
        "UPDATE t SET d = d + ? WHERE day > ?",
        "SET @a = ?, @b = -?"
      })
  void aUsedStatementPlansAsANewOneDoes(String sql) {
    PreparedStatement used = prepare(sql);
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<Literal> arguments =
          random.ints(2, 0, ARGUMENTS.size()).mapToObj(ARGUMENTS::get).toList();
      assertThat(outcome(used, arguments)).isEqualTo(outcome(prepare(sql), arguments));
    }
  }

  @Test
  void limitTakesWholeNumbersOfAnyType() {
    PreparedStatement prepared = prepare("SELECT 1 LIMIT ?, ?");

    assertThat(run(prepared, Literals.number("2e0"), Literals.of("3")).statement())
        .isEqualTo(session.statement("SELECT 1 LIMIT 2, 3"));
    for (Literal wrong : List.of(Literals.of(-1), Literals.number("1.5"), Literals.of("x"))) {
      assertThat(outcome(prepared, List.of(wrong, wrong)))
          .isEqualTo("Incorrect arguments to LIMIT");
    }
  }

  @Test
  void followsTheCatalogTheZoneAndVariablesButKeepsItsDatabase() {
    PreparedStatement prepared = prepare("SELECT *, @x FROM t");
    session.userVariables.put("x", Literals.of(5));
    assertThat(run(prepared).parameters()).containsExactly(Value.of(5));
    session.zone = "+02:00";
    assertThat(run(prepared)).isEqualTo(session.plan("SELECT *, @x FROM t"));

    session.create("CREATE TABLE t (a INT)");
    session.database = "exact";

    assertThat(((Statement.Select) run(prepared).statement()).columns()).hasSize(2);
  }

  @Test
  void refusesWhatCannotRun() {
    assertThatThrownBy(() -> prepare("SELECT ? FROM missing"))
        .hasMessageContaining("doesn't exist");
    assertThatThrownBy(() -> prepare("SELECT a FROM ?")).hasMessageContaining("near '?'");
    assertThatThrownBy(
            () -> prepare("SELECT 1 IN (?" + ",?".repeat(PreparedStatement.MAX_PLACEHOLDERS) + ")"))
        .hasMessageContaining("too many placeholders");
    assertThat(outcome(prepare("SELECT ?"), List.of())).isEqualTo("Incorrect arguments to EXECUTE");
  }

  private PreparedStatement prepare(String sql) {
    return session.planner.prepare(sql, session);
  }

  private PlannedStatement run(PreparedStatement prepared, Literal... arguments) {
    return prepared.plan(List.of(arguments), session);
  }

  private Object outcome(PreparedStatement prepared, List<Literal> arguments) {
    try {
      return prepared.plan(arguments, session);
    } catch (SqlException failure) {
      return String.valueOf(failure.getMessage());
    }
  }
}
