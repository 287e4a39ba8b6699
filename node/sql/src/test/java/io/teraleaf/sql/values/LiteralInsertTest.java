package io.teraleaf.sql.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.FakeFunctions;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.binder.ParsedCells;
import io.teraleaf.sql.binder.StatementBinder;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.statement.Cells;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiteralInsertTest {
  private static final List<String> CELLS =
      List.of(
          "0",
          "-0",
          "+7",
          "- 12",
          "007",
          "999999999999999999",
          "9223372036854775807",
          "-9223372036854775808",
          "18446744073709551615",
          "-18446744073709551615",
          "1.",
          ".5",
          "-0.50",
          ".00000000000000001",
          "123456789012345678.9",
          "1e3",
          "-1.5E-3",
          "''",
          "'a''b'",
          "\"q\"\"'\"",
          "'\\0\\b\\n\\r\\t\\Z\\\\\\%\\_\\q'",
          "'é€😀\\é'",
          "N'n'",
          "'),('",
          "NULL",
          "null",
          "TRUE",
          "false",
          "DEFAULT",
          "x''",
          "0x4142",
          "b'101'",
          "_binary'a'",
          "_binary x'ff'",
          "/* , */ 1",
          "/*!80000 2 */",
          "NOW()",
          "1 + 1",
          "-(2)",
          "-'1'",
          "(3)",
          "'a' 'b'",
          "_binary 'a' 'b'",
          "NULL IS NULL",
          "CONCAT('),', (1), @x)",
          "RAND() BETWEEN 0 AND 1",
          "DATE '2020-01-01'");

  private final FakeSession session = new FakeSession();

  @Test
  void readsWhatTheGrammarReads() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Supplier<String> row =
          () ->
              random
                  .ints(3, 0, CELLS.size())
                  .mapToObj(CELLS::get)
                  .collect(Collectors.joining(",", "(", ")"));
      String sql =
          Stream.generate(row)
              .limit(1 + random.nextInt(20))
              .collect(Collectors.joining(", ", "insert t(a, s, d) values", ";"));

      Statement quick = read(sql).orElseThrow();
      Statement slow = newBinder().bind(StatementParser.parse(sql, SqlMode.DEFAULT));

      assertThat(cells(quick)).as(sql).isEqualTo(cells(slow));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(1),(1+)",
        "(1),(-)",
        "(1),(ABS(1)",
        "(1),(SUM())",
        "(1),(1,2)",
        "(1),()",
        "(1),",
        "(1) (2)",
        "(1",
        "(1); SELECT 1",
        "(1) ON DUPLICATE KEY UPDATE",
        "(_binary 1)",
        "ROW(1)"
      })
  void leavesAllElseToTheGrammar(String rows) {
    assertThat(read("INSERT INTO t (a) VALUES " + rows)).isEmpty();
  }

  @Test
  void readsTheRowsOfAnUpsertAndSharesThePlanOfTheRest() {
    String sql = "INSERT t (a) VALUES (1),(NULL)%s AS n ON DUPLICATE KEY UPDATE b = n.a + %s";
    Statement.Insert first = (Statement.Insert) session.statement(sql.formatted("", 5));
    long misses = session.planner.cacheMisses();

    PlannedStatement second = session.plan(sql.formatted(",(3)", 6));

    assertThat(session.planner.cacheMisses()).isEqualTo(misses);
    assertThat(second.parameters()).containsExactly(Value.of(6));
    assertThat(((Statement.Insert) second.statement()).onDuplicate()).isSameAs(first.onDuplicate());
    assertThat(cells(second.statement()).getFirst()).hasSize(3);
  }

  @Test
  void aLongUpsertNumbersTheSubqueriesAndVariablesOfBothItsParts() {
    session.userVariables.put("x", Literals.of(1));
    session.userVariables.put("y", Literals.of(2));

    PlannedStatement planned =
        session.plan(
            "INSERT t (a) VALUES (@x),((SELECT 3))"
                + ",(4)".repeat(400_000)
                + " ON DUPLICATE KEY UPDATE a = @y, b = (SELECT 5)");

    Statement.Insert insert = (Statement.Insert) planned.statement();
    assertThat(planned.parameters()).containsExactly(Value.of(1), Value.of(2));
    assertThat(((InsertSource.Rows) insert.source()).subqueries()).hasSize(2);
    assertThat(((OnDuplicate.Update) insert.onDuplicate()).assignments())
        .extracting(ComputedColumn::value)
        .containsExactly(
            new Expression.Parameter(1, SqlType.BIGINT),
            new Expression.ScalarSubquery(1, SqlType.BIGINT));
  }

  @Test
  void readsMoreTokensThanTheGrammarTakes() {
    Statement.Insert insert =
        (Statement.Insert)
            session.statement("INSERT INTO t (a, s) VALUES (1,'x')" + ",(2,NULL)".repeat(299_999));

    InsertSource.Rows rows = (InsertSource.Rows) insert.source();
    assertThat(rows.rowCount()).isEqualTo(300_000);
    assertThat(rows.columns()).allSatisfy(column -> assertThat(column).hasSize(1));
  }

  private Optional<Statement> read(String sql) {
    return LiteralInsert.read(
            sql, SqlMode.DEFAULT, session::plan, new ParsedCells(newBinder(), SqlMode.DEFAULT))
        .map(PlannedStatement::statement);
  }

  private StatementBinder newBinder() {
    return new StatementBinder(session, new FakeFunctions(), new Parameters(session, null));
  }

  /** Each cell's type and value, by column and row. */
  private static List<Map<Integer, Object>> cells(Statement insert) {
    List<Map<Integer, Object>> columns = new ArrayList<>();
    for (List<Cells> groups :
        ((InsertSource.Rows) ((Statement.Insert) insert).source()).columns()) {
      Map<Integer, Object> column = new TreeMap<>();
      for (Cells group : groups) {
        switch (group) {
          case Cells.Literals(int[] rows, SqlType type, ColumnVector values) ->
              IntStream.range(0, rows.length)
                  .forEach(index -> column.put(rows[index], List.of(type, values.get(index))));
          case Cells.Defaults(int[] rows) ->
              IntStream.of(rows).forEach(row -> column.put(row, "default"));
          case Cells.Computed(int row, Expression value) -> column.put(row, value);
        }
      }
      columns.add(column);
    }
    return columns;
  }
}
