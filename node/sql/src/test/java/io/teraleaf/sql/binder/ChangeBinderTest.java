package io.teraleaf.sql.binder;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeBinderTest {
  private final FakeSession session = new FakeSession();

  @Test
  void assignmentsReadTheRowAndTheirDefaults() {
    session.create("CREATE TABLE u (x INT, y INT DEFAULT 7)");

    Statement.Update update =
        (Statement.Update) session.statement("UPDATE u SET y = DEFAULT, x = y");

    assertThat(update.rows().root().types()).containsExactly(SqlType.INT, SqlType.INT, RowIds.TYPE);
    assertThat(update.assignments())
        .containsExactly(
            new ComputedColumn(1, new Literal(Value.of(7), SqlType.INT)),
            new ComputedColumn(0, new ColumnRef(1, SqlType.INT)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TABLE u (x INT KEY, y INT, z INT, UNIQUE (x, y), KEY (z))  | []
          TABLE u (x INT KEY, y INT, z INT, UNIQUE (z, y), UNIQUE (z)) | [1, 2]
          TABLE u (x INT KEY, y INT, SHARD (y))                      | [0]
          REFERENCE TABLE u (x INT KEY, y INT)                       | [0, 1]
          """)
  void deleteReadsOnlyWhatOtherPartitionsNeed(String definition, String columns) {
    session.create("CREATE " + definition);

    assertThat(((Statement.Delete) session.statement("DELETE FROM u")).columns())
        .hasToString(columns);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          VALUES (1, 2)             | t.b       | 1
          VALUES (1, 2)             | VALUES(b) | 7
          VALUES (1, 2)             | VALUES(s) | 8
          VALUES (1, 2) AS n        | n.a       | 6
          VALUES (1, 2) AS n (p, q) | p         | 7
          VALUES (1, 2) AS n (p, q) | b         | 1
          SELECT 1, 2               | VALUES(a) | 6
          """)
  void anUpsertReadsTheOldRowAndThenTheNew(String source, String value, int column) {
    Statement.Insert insert =
        (Statement.Insert)
            session.statement(
                "INSERT t (b, a) " + source + " ON DUPLICATE KEY UPDATE d = " + value);

    ComputedColumn assignment =
        ((OnDuplicate.Update) insert.onDuplicate()).assignments().getFirst();
    assertThat(assignment.column()).isEqualTo(3);
    assertThat(assignment.value().inputColumns()).containsExactly(column);
  }
}
