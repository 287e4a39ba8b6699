package io.teraleaf.sql.binder;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Plan;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyBinderTest {
  private final FakeSession session = new FakeSession();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SHARD (x), UNIQUE KEY (x)                     | x_2
          UNIQUE KEY (x), SHARD (x)                     | x
          SHARD KEY s (x), KEY (x)                      | x
          SHARD (x), KEY x (y), KEY (x)                 | x x_2
          KEY (x), KEY x_2 (y), KEY (X, y)              | x x_2 x_3
          KEY (y), UNIQUE (x), PRIMARY KEY p (y)        | PRIMARY x y
          CONSTRAINT c UNIQUE (x), CONSTRAINT d UNIQUE e (y) | c e
          `primary` INT UNIQUE, z INT NOT NULL UNIQUE   | z primary_2
          """)
  void namesAndOrdersKeysAsMysqlDoes(String keys, String names) {
    assertThat(session.create("CREATE TABLE u (x INT, y INT, " + keys + ")").indexes())
        .extracting(IndexSchema::name)
        .containsExactly(names.split(" ", -1));
  }

  @Test
  void thePrimaryKeyShardsAndSortsUnlessOtherKeysDo() {
    TableSchema plain = session.create("CREATE TABLE u (x INT, y INT, PRIMARY KEY (y, x))");
    TableSchema keyed = session.create("CREATE TABLE u (x INT KEY, y INT, SHARD (), SORT KEY (y))");

    assertThat(plain.shardKey()).containsExactly(1, 0);
    assertThat(plain.sortKey()).containsExactly(SortColumn.ascending(1), SortColumn.ascending(0));
    assertThat(plain.columns()).noneMatch(ColumnSchema::nullable);
    assertThat(keyed.shardKey()).isEmpty();
    assertThat(keyed.sortKey()).containsExactly(SortColumn.ascending(1));
    assertThat(session.create("CREATE REFERENCE TABLE u (x INT KEY)").shardKey()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TABLE u (id SERIAL, k INT, KEY (k) USING HASH COMMENT 'it''s') AUTO_INCREMENT=9",
        "TABLE u (x INT KEY, SHARD KEY (), SORT KEY ())",
        "TABLE u (x INT, y INT, PRIMARY KEY (x, y) USING HASH, SHARD (x), SORT KEY (x DESC, y))",
        "TABLE u (x INT AUTO_INCREMENT NULL, SHARD (x), UNIQUE (x), KEY `a``b` (x))",
        "ROWSTORE TABLE u (x INT KEY, y TEXT SPARSE, z TIMESTAMP SPARSE)",
        "ROWSTORE REFERENCE TABLE u (x INT KEY, y INT) COMPRESSION = SPARSE"
      })
  void showCreateTableParsesBack(String definition) {
    TableSchema table = session.create("CREATE " + definition);
    Plan.Values row = (Plan.Values) session.select("SHOW CREATE TABLE u").query().root();
    Literal text = (Literal) row.rows().getFirst().get(1);

    assertThat(session.create(ValueText.of(text.type(), text.value()))).isEqualTo(table);
  }

  @Test
  void limitsKeysAndTheirColumns() {
    String sixteen = IntStream.range(0, 16).mapToObj(n -> "c" + n).collect(Collectors.joining(","));
    String table = "CREATE TABLE u (x INT, " + sixteen.replace(",", " INT,") + " INT%s)";

    assertThat(session.error(table.formatted(", KEY (" + sixteen + ")"))).startsWith("planned");
    assertThat(session.error(table.formatted(", KEY (x," + sixteen + ")"))).startsWith("1070");
    session.create(table.formatted(", KEY (x)".repeat(64)));
    assertThat(session.error("CREATE INDEX more ON u (x)")).startsWith("1069");
  }
}
