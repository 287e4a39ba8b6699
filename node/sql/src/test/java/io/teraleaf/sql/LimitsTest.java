package io.teraleaf.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Huge and deep statements plan, or fail with an error; none exhausts a small stack. */
class LimitsTest {
  private static final int STACK_BYTES = 1 << 20;

  private final FakeSession session = new FakeSession();

  /** The semicolon stands for the next level. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(;)",
        "abs(;)",
        "- ;+0",
        "NOT ; ",
        " ;+a",
        "a+(;)",
        " ; IS NULL",
        " ;=a",
        " ; XOR a",
        "CASE WHEN a THEN ; END",
        "CAST(; AS CHAR)",
        "(a OR ;)",
        "(;) BETWEEN 1 AND 2",
        "CASE ; WHEN 1 THEN 2 WHEN 3 THEN 4 END",
        "((;+rand()) IN (1,2))",
        "(SELECT ; FROM t)",
        "(SELECT x FROM (SELECT ; x FROM t) q)",
        " ; COLLATE utf8mb4_bin",
        " ;+INTERVAL 1 DAY",
        "a IN (;)",
        "(SELECT ; FROM (SELECT 1) q)",
        "(SELECT ; FROM (SELECT 1) q) BETWEEN a AND b",
        "((SELECT ;) UNION SELECT a)",
        "(WITH c AS (SELECT ; x) SELECT MAX(c.x) FROM c, c d)",
        "((1, ;) < (a, b))"
      })
  void nestingWorksUntilItIsRefused(String template) throws Exception {
    String[] around = template.split(";", -1);
    List<String> outcomes = new ArrayList<>();
    for (int depth : new int[] {3, 30, 62, 99, 126, 198, 20_000}) {
      outcomes.add(
          onSmallStack(
              "SELECT " + around[0].repeat(depth) + "a" + around[1].repeat(depth) + " FROM t"));
    }
    assertThat(outcomes).startsWith("planned").endsWith("1436").isSubsetOf("planned", "1436");
  }

  @Test
  void derivedTablesThatDoubleAnExpressionAreNotMerged() throws Exception {
    String sql =
        "SELECT x+x x FROM (".repeat(30) + "SELECT a x FROM t" + ") q WHERE x > 0".repeat(30);
    assertThat(onSmallStack(sql)).isEqualTo("planned");
  }

  @Test
  void commonTablesThatDoubleAreRefused() throws Exception {
    assertThat(onSmallStack(commonTables(5, "SELECT a FROM ; UNION ALL SELECT a FROM ;")))
        .isEqualTo("planned");
    assertThat(onSmallStack(commonTables(40, "SELECT a FROM ; UNION ALL SELECT a FROM ;")))
        .isEqualTo("1436");
    assertThat(
            onSmallStack(
                commonTables(40, "SELECT (SELECT MAX(a) FROM ; q WHERE q.a < p.a) a FROM ; p")))
        .isEqualTo("1436");
  }

  @Test
  void longChainsOfCommonTablesWorkUntilTheyAreRefused() throws Exception {
    assertThat(onSmallStack(commonTables(100, "SELECT a + 1 a FROM ;"))).isEqualTo("planned");
    assertThat(onSmallStack(commonTables(250, "SELECT a + 1 a FROM ;"))).isEqualTo("1436");
    assertThat(
            onSmallStack(
                commonTables(250, "SELECT (SELECT MAX(a) FROM ; q WHERE q.a < t.a) a FROM t")))
        .isEqualTo("1436");
    assertThat(onSmallStack(commonTables(300, "SELECT 1 a"))).isEqualTo("1436");
  }

  /** Each table after the first reads the one before it, which the semicolon stands for. */
  private static String commonTables(int count, String query) {
    return IntStream.range(1, count)
        .mapToObj(number -> ", c" + number + " AS (" + query.replace(";", "c" + (number - 1)) + ")")
        .collect(Collectors.joining("", "WITH c0 AS (SELECT a FROM t)", " TABLE c" + (count - 1)));
  }

  @Test
  void longListsOfQueriesWorkUntilTheyAreRefused() throws Exception {
    assertThat(onSmallStack("SELECT 1" + " UNION SELECT 2".repeat(3_000))).isEqualTo("planned");
    assertThat(onSmallStack("SELECT 1" + " UNION SELECT 2".repeat(17_000))).isEqualTo("1436");
    assertThat(onSmallStack("SELECT 1" + " EXCEPT SELECT 2".repeat(200))).isEqualTo("1436");
    String subquery = ", (SELECT MAX(b) FROM t u WHERE u.a = t.a)";
    assertThat(onSmallStack("SELECT 1" + subquery.repeat(30) + " FROM t")).isEqualTo("planned");
    assertThat(onSmallStack("SELECT 1" + subquery.repeat(200) + " FROM t")).isEqualTo("1436");
  }

  @Test
  void deepParenthesesAroundAQueryAreRefused() throws Exception {
    assertThat(onSmallStack("(".repeat(20_000) + "SELECT 1" + ")".repeat(20_000)))
        .isEqualTo("1436");
    assertThat(onSmallStack("SELECT 1 FROM " + "(".repeat(20_000) + "t" + ")".repeat(20_000)))
        .isEqualTo("1436");
  }

  @Test
  void longChainsAndListsAreFlat() {
    assertThat(onlyCondition("a" + " OR a".repeat(99_999)).children()).hasSize(100_000);
    assertThat(onlyCondition("a IN (0" + ",1".repeat(99_999) + ")").children()).hasSize(100_001);
    assertThat(scan("a" + " AND a".repeat(99_999)).conditions()).hasSize(100_000);
  }

  @Test
  void tooManyColumnsOrSubqueriesAreRefused() {
    assertThat(session.error("SELECT 1" + ",1".repeat(4096))).startsWith("1117");
    assertThat(session.error("SELECT 1 IN (0" + ",(SELECT 1)".repeat(4097) + ")"))
        .contains("4096 subqueries");
  }

  @Test
  void tooManyTokensAreRefused() {
    assertThat(session.error("SELECT " + "'' ".repeat(1_000_000))).contains("1000000 tokens");
  }

  private Expression onlyCondition(String where) {
    return scan(where).conditions().getFirst();
  }

  private Plan.Scan scan(String where) {
    return (Plan.Scan)
        ((Plan.Gather) session.select("SELECT a FROM t WHERE " + where).query().root()).input();
  }

  /** Plans, explains, encodes and decodes. */
  private String onSmallStack(String sql) throws Exception {
    FutureTask<String> task =
        new FutureTask<>(() -> {
          try {
            PlannedStatement planned = session.plan(sql);
            Query query = ((Statement.Select) planned.statement()).query();
            assertThat(
                    PlanText.explain(query, planned.parameters(), _ -> Optional.empty(), _ -> ""))
                .isNotEmpty();
            SentFragments.assertSurviveTheCodec(query.root());
            return "planned";
          } catch (SqlException refused) {
            return String.valueOf(refused.code().number());
          }
        });
    Thread.ofPlatform().stackSize(STACK_BYTES).start(task);
    return task.get();
  }
}
