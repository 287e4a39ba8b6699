package io.teraleaf.sql.binder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.session.Variable.Scope;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.DatabaseLayout;
import io.teraleaf.sql.statement.LoadField;
import io.teraleaf.sql.statement.LoadFormat;
import io.teraleaf.sql.statement.Statement;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementBinderTest {
  private final FakeSession session = new FakeSession();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOL                          | tinyint(1)
          TINYINT(1)                    | tinyint(1)
          INT1(4) UNSIGNED              | tinyint unsigned
          MIDDLEINT                     | mediumint
          INTEGER(11) SIGNED            | int
          NUMERIC                       | decimal(10,0)
          DEC(65,30) UNSIGNED           | decimal(65,30) unsigned
          FLOAT(24)                     | float
          FLOAT(25)                     | double
          REAL                          | double
          DOUBLE PRECISION              | double
          CHAR                          | char(1)
          NATIONAL CHARACTER VARYING(5) | varchar(5)
          VARCHAR                       | varchar(65535)
          CHAR(3) CHARACTER SET binary  | binary(3)
          VARBINARY(4)                  | varbinary(4)
          TEXT(63)                      | tinytext
          TEXT(64)                      | text
          BLOB(70000)                   | mediumblob
          LONG VARCHAR                  | mediumtext
          TIMESTAMP(6)                  | timestamp(6)
          """)
  void readsTypes(String written, String type) {
    assertThat(session.create("CREATE TABLE u (c " + written + ")").types().getFirst().toString())
        .isEqualTo(type);
  }

  @Test
  void collationsPassFromDatabaseToTableToColumn() {
    String columns =
        "(a CHAR, b CHAR CHARSET utf8, c CHAR COLLATE utf8mb4_unicode_ci, d CHAR BINARY, e INT)";
    assertThat(session.create("CREATE TABLE exact.u " + columns).types())
        .extracting(SqlType::collation)
        .containsExactly(
            Collation.UTF8MB4_BIN,
            Collation.named("utf8mb3_general_ci").orElseThrow(),
            Collation.named("utf8mb4_unicode_ci").orElseThrow(),
            Collation.UTF8MB4_BIN,
            Collation.BINARY);
    assertThat(session.create("CREATE TABLE exact.u (a CHAR) CHARSET=utf8mb4").types())
        .containsExactly(SqlType.string(TypeKind.CHAR, 1, Collation.DEFAULT));
    assertThat(
            session.statement(
                "CREATE SCHEMA IF NOT EXISTS d DEFAULT COLLATE utf8mb4_bin PARTITIONS 4"))
        .isEqualTo(
            new Statement.CreateDatabase(
                "d",
                true,
                new DatabaseLayout(OptionalInt.of(4), OptionalInt.empty(), OptionalInt.empty()),
                Collation.named("utf8mb4_bin").orElseThrow()));
  }

  @Test
  void showCreateTableKeepsMysqlsLayoutAndParsesBack() {
    session.zone = "+02:00";
    TableSchema table =
        session.create(
            """
            create table exact.`o``dd` (id bigint unsigned not null default 5, s varchar(9) default 'a''b\\\\c\\n' comment 'x''y',
              d decimal(10,2) default -1, f float default 0.1, x text collate utf8mb4_general_ci, b binary(2) default x'ff',
              at timestamp default '2020-01-01', made datetime(3) not null default now(3),
              shard (id, s), key k (at desc, id) using clustered columnstore) comment 'it''s'\
            """);

    String text = text(session.select("SHOW CREATE TABLE exact.`o``dd`"), 1);

    assertThat(text)
        .isEqualTo(
            """
            CREATE TABLE `o``dd` (
              `id` bigint unsigned NOT NULL DEFAULT '5',
              `s` varchar(9) COLLATE utf8mb4_bin DEFAULT 'a''b\\\\c\\n' COMMENT 'x''y',
              `d` decimal(10,2) DEFAULT '-1.00',
              `f` float DEFAULT '0.1',
              `x` text CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci,
              `b` binary(2) DEFAULT 0xFF00,
              `at` timestamp NULL DEFAULT '2020-01-01 00:00:00',
              `made` datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
              SHARD KEY (`id`,`s`),
              SORT KEY (`at` DESC,`id`)
            ) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin COMMENT='it''s'\
            """);
    session.database = "exact";
    assertThat(session.create(text)).isEqualTo(table);
    assertThat(table.columns().get(6).defaultValue())
        .isEqualTo(
            new ColumnDefault.Constant(
                Value.of(Instant.parse("2019-12-31T22:00:00Z").toEpochMilli() * 1000)));
  }

  @Test
  void showCreateDatabaseParsesBack() {
    assertThat(
            session.statement(text(session.select("SHOW CREATE DATABASE IF NOT EXISTS exact"), 1)))
        .isEqualTo(
            new Statement.CreateDatabase(
                "exact",
                true,
                new DatabaseLayout(OptionalInt.of(2), OptionalInt.of(3), OptionalInt.of(2)),
                Collation.UTF8MB4_BIN));
  }

  private static String text(Statement.Select listing, int column) {
    Literal cell = (Literal) ((Plan.Values) listing.query().root()).rows().getFirst().get(column);
    return ValueText.of(cell.type(), cell.value());
  }

  @Test
  void typesAggregatesAsMysqlDoes() {
    assertThat(
            session
                .select("SELECT SUM(a), SUM(d), SUM(s), AVG(a), AVG(d), MIN(s), COUNT(*) FROM t")
                .columns())
        .extracting(column -> column.type() + (column.nullable() ? "" : " not null"))
        .containsExactly(
            "decimal(32,0)",
            "decimal(40,4)",
            "double",
            "decimal(14,4)",
            "decimal(22,8)",
            "varchar(10)",
            "bigint not null");
  }

  @Test
  void setBecomesAssignments() {
    Statement.SetVariables set =
        (Statement.SetVariables)
            session.statement(
                "SET @A := 1, x = ON, GLOBAL y = utf8, z = DEFAULT, @@w = 2, @@LOCAL.v = 3, NAMES 'utf8' COLLATE utf8_bin");

    assertThat(set.targets())
        .extracting(target ->
            target.variable().scope()
                + " "
                + target.variable().name()
                + (target.toDefault() ? " to default" : ""))
        .containsExactly(
            "USER a",
            "SESSION x",
            "GLOBAL y",
            "GLOBAL z to default",
            "DEFAULT w",
            "SESSION v",
            "SESSION character_set_client",
            "SESSION character_set_connection",
            "SESSION character_set_results",
            "SESSION collation_connection");
    assertThat(PlanText.detail(set.values().root(), List.of()))
        .isEqualTo("1, 'ON', 'utf8', NULL, 2, 3, 'utf8', 'utf8', 'utf8', 'utf8_bin'");
  }

  @Test
  void setTransactionWithoutAScopeIsForTheNextOne() {
    Statement.SetVariables set =
        (Statement.SetVariables)
            session.statement("SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");

    assertThat(set.targets())
        .extracting(Statement.SetTarget::variable)
        .containsExactly(
            new Variable(Scope.NEXT_TRANSACTION, "transaction_isolation"),
            new Variable(Scope.NEXT_TRANSACTION, "transaction_read_only"));
    assertThat(PlanText.detail(set.values().root(), List.of())).isEqualTo("'READ-COMMITTED', 'ON'");
  }

  @Test
  void loadDataReadsItsOptionsAndBindsSetOverTheFields() {
    Statement.LoadData load =
        (Statement.LoadData)
            session.statement(
                """
                LOAD DATA LOCAL INFILE 'a b.csv' INTO TABLE t CHARACTER SET latin1
                COLUMNS ESCAPED BY '' TERMINATED BY 0x7c7c OPTIONALLY ENCLOSED BY '"' NULL DEFINED BY 'NA'
                LINES STARTING BY '>' TERMINATED BY '\\r\\n' TRAILING NULLCOLS IGNORE 2 ROWS (@Skip, d, @v) SET s = @V, a = d\
                """);

    assertThat(load.fileName()).isEqualTo("a b.csv");
    assertThat(load.format())
        .usingRecursiveComparison()
        .isEqualTo(
            new LoadFormat(
                LoadFormat.Encoding.LATIN1,
                "||".getBytes(UTF_8),
                '"',
                LoadFormat.NONE,
                ">".getBytes(UTF_8),
                "\r\n".getBytes(UTF_8),
                2,
                "NA".getBytes(UTF_8),
                false,
                true));
    assertThat(load.fields())
        .extracting(LoadField::column)
        .containsExactly(OptionalInt.empty(), OptionalInt.of(3), OptionalInt.empty());
    assertThat(load.computed())
        .containsExactly(
            new ComputedColumn(2, new ColumnRef(2, load.fields().get(2).type())),
            new ComputedColumn(0, new ColumnRef(1, SqlType.decimal(18, 4))));
  }
}
