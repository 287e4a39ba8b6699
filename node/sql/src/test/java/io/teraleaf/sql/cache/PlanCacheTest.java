package io.teraleaf.sql.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.PreparedStatement;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCacheTest {
  private final FakeSession session = new FakeSession();

  @Test
  void otherLiteralsInWhereShareAPlan() {
    PlannedStatement first =
        session.plan(
            "SELECT a FROM t WHERE a > -1 AND s = 'x' AND d < 1.5 AND day = DATE '1970-01-02'");
    PlannedStatement second =
        session.plan(
            "SELECT a FROM t WHERE a > -700 AND s = 'it''s' AND d < 22.5 AND day = DATE '1970-01-09'");

    assertThat(second.statement()).isSameAs(first.statement());
    assertThat(second.parameters())
        .containsExactly(Value.of(-700), Value.of("it's"), Value.of(225), Value.of(8));
    assertThat(session.planner.cacheHits()).isEqualTo(1);
    assertThat(session.planner.cacheMisses()).as("with the CREATE TABLE").isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a, b FROM t ORDER BY ?",
        "SELECT a, b FROM t GROUP BY ?, a, b",
        "SELECT a FROM t LIMIT ?",
        "SELECT a + ? FROM t",
        "SELECT a + 1 FROM t GROUP BY a + ?",
        "SELECT (SELECT a FROM t WHERE a = ?)",
        "SELECT (SELECT x FROM (SELECT a x FROM t WHERE a = ?) q)",
        "SELECT a FROM t WHERE round(d, ?) = ?",
        "SELECT a FROM t WHERE d = ? AND a IN (SELECT a FROM t WHERE b = -? LIMIT ?)",
        "SELECT a FROM t WHERE s LIKE ? ESCAPE ?",
        "SELECT a FROM t WHERE s = ? ?",
        "SELECT a FROM t WHERE s = _binary ?",
        "SELECT a FROM t WHERE day = DATE ?",
        "SELECT a FROM t WHERE CAST(a AS CHAR(?)) = ?",
        "SELECT a FROM t WHERE a = ? /* ? */ /*!80000 AND b = ? */",
        "SELECT a `?` FROM t WHERE a = ?",
        "UPDATE t SET a = ?, d = d * ?, s = round(d, ?) WHERE b = ? ORDER BY a + ? LIMIT 3",
        "DELETE FROM t WHERE a = ? LIMIT ?",
        "INSERT t (a) SELECT ? ON DUPLICATE KEY UPDATE s = ?, a = VALUES(a) + ?",
        "SELECT COUNT(*) FROM t HAVING COUNT(*) > ?"
      })
  void aWarmCacheAnswersAsAColdOneDoes(String template) {
    List<String> literals =
        List.of(
            "1",
            "2",
            "3000000000",
            "18446744073709551615",
            "1.5",
            "2.25",
            "1e0",
            "'a'",
            "'b'",
            "'2020-01-01'",
            "'2021-02-03'",
            "NULL",
            "x'41'",
            "?",
            "?I");
    for (int round = 0; round < 2; round++) {
      for (String literal : literals) {
        String sql = template.replace("?", literal);
        assertThat(outcome(session, sql)).as(sql).isEqualTo(outcome(new FakeSession(), sql));
      }
    }
    assertThat(session.planner.cacheHits()).isPositive();
  }

  private static Object outcome(FakeSession connection, String sql) {
    try {
      return connection.plan(sql);
    } catch (SqlException failure) {
      return failure.getMessage();
    }
  }

  @Test
  void aChangedCatalogDatabaseOrZoneGetsANewPlan() {
    assertThat(session.select("SELECT * FROM t").columns()).hasSize(6);
    session.zone = "+02:00";
    assertThat(session.explain("SELECT * FROM t")).contains("$from_utc(at, '+02:00')");
    session.create("CREATE TABLE t (a INT)");
    assertThat(session.select("SELECT * FROM t").columns()).hasSize(1);
    session.database = "exact";
    assertThat(session.error("SELECT * FROM t")).startsWith("1146");
  }

  @Test
  void variablesAreReadForEachRunAndTheirTypesChooseThePlan() {
    session.userVariables.put("x", Literals.of(1));
    Statement ofNumber = session.statement("SELECT @x");
    session.userVariables.put("x", Literals.of(2));
    assertThat(session.plan("SELECT @x"))
        .returns(ofNumber, PlannedStatement::statement)
        .returns(List.of(Value.of(2)), PlannedStatement::parameters);
    assertThat(session.planner.cacheHits()).isEqualTo(1);
    session.userVariables.put("x", Literals.of("two"));
    assertThat(session.select("SELECT @x").columns().getFirst().type())
        .isEqualTo(SqlType.varchar(3));
  }

  @Test
  void aRepeatedTransactionSkipsTheParser() {
    List<String> templates =
        List.of(
            "BEGIN",
            "UPDATE t SET a = a + #, s = 'x#' WHERE b = #",
            "UPDATE t SET b = #00 WHERE a = 1",
            "DELETE FROM t WHERE b = #",
            "REPLACE INTO t (b) VALUES (#)",
            "INSERT INTO t (b, at) VALUES (#, NOW()) ON DUPLICATE KEY UPDATE a = #",
            "COMMIT");
    templates.forEach(template -> session.plan(template.replace("#", "1")));
    long misses = session.planner.cacheMisses();

    templates.forEach(template -> session.plan(template.replace("#", "1234567890")));

    assertThat(session.planner.cacheMisses()).isEqualTo(misses);
  }

  @Test
  void aNewIndexGetsANewPlan() {
    assertThat(((Statement.Delete) session.statement("DELETE FROM t")).columns()).isEmpty();
    session.create("CREATE TABLE t (a INT PRIMARY KEY, b INT UNIQUE)");
    assertThat(((Statement.Delete) session.statement("DELETE FROM t")).columns())
        .containsExactly(1);
  }

  @Test
  void systemTablesAreListedForEachRun() {
    List<List<Value>> rows = session.addSystemTable("NUMBERS");
    String sql = "SELECT numbers.n FROM INFORMATION_SCHEMA.Numbers";
    PreparedStatement prepared = session.planner.prepare(sql, session);
    assertThat(session.explain(sql)).contains("rows=0");

    rows.add(List.of(Value.of(1)));

    assertThat(session.explain(sql)).contains("rows=1");
    assertThat(prepared.plan(List.of(), session)).isEqualTo(session.plan(sql));
  }

  @Test
  void listingsAreNotKept() {
    session.select("SHOW VARIABLES");
    assertThat(session.planner.cachedPlans()).isZero();
  }

  @Test
  void insertsOfAnyRowsKeepOnePlanForEachOpening() {
    for (int rows = 1; rows <= 50; rows++) {
      session.plan("INSERT INTO t (a, s) VALUES (" + rows + ", 'x')" + ", (1, NULL)".repeat(rows));
      session.plan("INSERT INTO t (a, at) VALUES (" + rows + ", NOW())");
    }
    assertThat(session.planner.cachedPlans()).isEqualTo(2);
  }

  @Test
  void plansForAnOlderCatalogAreDropped() {
    session.plan("SELECT a FROM t");
    session.plan("SELECT b FROM t");
    session.create("CREATE TABLE later (a INT)");
    session.plan("SELECT a FROM t");
    assertThat(session.planner.cachedPlans()).isOne();
  }

  @Test
  void isBounded() {
    String padding = " ".repeat(10_000);
    for (int number = 0; number < 300; number++) {
      session.plan("SELECT " + number + padding);
    }
    assertThat(session.planner.cachedPlans()).isBetween(50L, 110L);
  }
}
