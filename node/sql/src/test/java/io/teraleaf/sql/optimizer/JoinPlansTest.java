package io.teraleaf.sql.optimizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.Value;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.PreparedStatement;
import io.teraleaf.sql.SentFragments;
import io.teraleaf.sql.statement.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinPlansTest {
  private final FakeSession session = new FakeSession();

  JoinPlansTest() {
    create(
        10_000_000,
        "orders",
        "id INT PRIMARY KEY, customer INT, day INT, country INT, SORT KEY (day)");
    create(40_000_000, "items", "ord BIGINT, product INT, amount INT, SHARD KEY (ord)");
    create(100_000, "customers", "id INT PRIMARY KEY, name VARCHAR(9), city INT, KEY (name)");
    create(5_000_000, "returns", "id INT PRIMARY KEY, ord INT, code DECIMAL(9,2)");
    session.create("CREATE REFERENCE TABLE countries (id INT PRIMARY KEY, name VARCHAR(9))");
    session.statistics.rowsByTable.put("countries", 200L);
    session.statistics.distinctByColumn.put("orders.country", 200);
    session.create("CREATE TABLE exact.archive (id INT PRIMARY KEY)");
  }

  private void create(long rows, String table, String elements) {
    session.create("CREATE TABLE " + table + " (" + elements + ")");
    session.statistics.rowsByTable.put(table, rows);
  }

  /** Each paragraph is a comment, a query and its plan. */
  @TestFactory
  Stream<DynamicTest> givesTheListedPlan() throws IOException {
    String cases;
    try (InputStream in = JoinPlansTest.class.getResourceAsStream("join-plans.txt")) {
      cases = new String(in.readAllBytes(), UTF_8);
    }
    return Stream.of(cases.split("\n\n", -1))
        .map(paragraph -> paragraph.split("\n", 3))
        .map(parts ->
            DynamicTest.dynamicTest(
                parts[0],
                () -> {
                  assertThat(session.explain(parts[1]).strip())
                      .as(parts[1])
                      .isEqualTo(parts[2].strip());
                  SentFragments.assertSurviveTheCodec(session.select(parts[1]).query().root());
                }));
  }

  @Test
  void theOrderOfTablesInTheTextDoesNotMatter() {
    String query = "SELECT amount FROM %s WHERE ord = o.id AND customer = c.id AND day = 5";
    assertThat(session.explain(query.formatted("items, customers c, orders o")))
        .isEqualTo(session.explain(query.formatted("orders o, items, customers c")));
  }

  @Test
  void aJoinIsPlannedAgainOnceATableHasGrownFourfold() {
    String sql = "SELECT 1 FROM orders o JOIN returns r ON r.id = o.id";
    PreparedStatement prepared = session.planner.prepare(sql, session);
    Statement first = session.statement(sql);
    Statement firstPrepared = prepared.plan(List.of(), session).statement();
    session.statistics.rowsByTable.put("returns", 19_000_000L);
    assertThat(session.statement(sql)).isSameAs(first);
    assertThat(prepared.plan(List.of(), session).statement()).isSameAs(firstPrepared);
    session.statistics.rowsByTable.put("returns", 20_000_000L);
    Statement second = session.statement(sql);
    assertThat(second).isNotEqualTo(first).isSameAs(session.statement(sql));
    assertThat(prepared.plan(List.of(), session).statement()).isEqualTo(second);
  }

  @Test
  void aJoinIsPlannedAgainForConstantsThatSelectOtherNumbersOfRows() {
    session.statistics.share =
        parameters -> OptionalDouble.of(((Value.OfLong) parameters.getFirst()).value() / 100.0);
    String sql = "SELECT 1 FROM orders o JOIN returns r ON r.id = o.id WHERE day < ";
    Statement first = session.statement(sql + 10);
    assertThat(session.statement(sql + 30)).isSameAs(first);
    assertThat(session.statement(sql + 90)).isNotEqualTo(first);
  }

  @Test
  void onlyPlansThatRestOnStatisticsFollowTheirVersion() {
    String join = "SELECT 1 FROM orders o JOIN returns r ON r.id = o.id";
    String seek = "SELECT day FROM orders WHERE id = 1";
    Statement firstJoin = session.statement(join);
    Statement firstSeek = session.statement(seek);
    session.statistics.version++;
    assertThat(session.statement(join)).isNotSameAs(firstJoin);
    assertThat(session.statement(seek)).isSameAs(firstSeek);
  }

  @Test
  void dozensOfTablesInAnyOrderNeedNoCrossProduct() {
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, 61).boxed().toList());
    Collections.shuffle(numbers, new Random(1));
    String tables = numbers.stream().map(n -> "orders t" + n).collect(Collectors.joining(", "));
    String links =
        IntStream.range(1, numbers.size())
            .mapToObj(n -> " AND t%d.id = t%d.customer".formatted(n, n - 1))
            .collect(Collectors.joining());
    assertThat(session.explain("SELECT 1 FROM " + tables + " WHERE t0.id = 1" + links))
        .contains("HashJoin")
        .doesNotContain("NestedLoopJoin");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JOIN", "LEFT JOIN", "RIGHT JOIN"})
  void joinsAtMostSixtyFourTables(String join) {
    SentFragments.assertSurviveTheCodec(session.select(chain(join, 64)).query().root());
    assertThat(session.error(chain(join, 65))).startsWith("1116");
    assertThat(session.error("SELECT 1 FROM t, (" + chain(join, 64) + ") d")).startsWith("1116");
  }

  private static String chain(String join, int tables) {
    return IntStream.range(1, tables)
        .mapToObj(n -> " %s orders t%d ON t%d.customer = t%d.day".formatted(join, n, n - 1, n))
        .collect(Collectors.joining("", "SELECT 1 FROM orders t0", ""));
  }
}
