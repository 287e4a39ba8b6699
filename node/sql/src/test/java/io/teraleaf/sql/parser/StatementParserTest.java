package io.teraleaf.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.sql.FakeSession;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementParserTest {
  /** The words of the grammar that MySQL reserves, and two hints of SELECT. */
  private static final Set<String> RESERVED =
      Set.of(
          """
          ADD ALL ALTER ANALYZE AND AS ASC BETWEEN BINARY BOTH BY CASCADE CASE CHAR CHARACTER
          CHECK COLLATE CONSTRAINT CONVERT CREATE CROSS CURRENT_DATE CURRENT_TIME
          CURRENT_TIMESTAMP CURRENT_USER DATABASE DATABASES DEFAULT DELAYED DELETE DESC DESCRIBE
          DISTINCT DISTINCTROW DIV DROP DUAL ELSE ENCLOSED ESCAPED EXCEPT EXISTS EXPLAIN FALSE FOR
          FORCE FOREIGN FROM FULLTEXT GENERATED GROUP HAVING HIGH_PRIORITY IF IGNORE IN INDEX
          INFILE INNER INSERT INTERSECT INTERVAL INTO IS JOIN JSON_TABLE KEY KEYS KILL LATERAL
          LEADING LEFT CHANGE COLUMN RENAME
          LIKE LIMIT LINES LOAD LOCALTIME LOCALTIMESTAMP LOCK LOW_PRIORITY MATCH MOD NATURAL NOT
          NO_WRITE_TO_BINLOG NULL OF ON OPTIMIZE OPTIONALLY OR ORDER OUTER OVER PARTITION
          PRECISION PRIMARY READ RECURSIVE REFERENCES REGEXP RELEASE REPLACE RESTRICT RIGHT RLIKE ROW ROWS
          SCHEMA SCHEMAS SELECT SEPARATOR SET SHOW SPATIAL SQL_BIG_RESULT SQL_BUFFER_RESULT
          SQL_CALC_FOUND_ROWS SQL_NO_CACHE SQL_SMALL_RESULT STARTING STRAIGHT_JOIN TABLE
          TERMINATED THEN TO TRAILING TRUE UNION UNIQUE UNSIGNED UPDATE USE USING UTC_DATE
          UTC_TIME UTC_TIMESTAMP VALUES VARYING WHEN WHERE WINDOW WITH WRITE XOR ZEROFILL
          CALL CONTINUE CURSOR DECLARE DETERMINISTIC ELSEIF EXIT FETCH GET INOUT ITERATE LEAVE LOOP
          MODIFIES OUT PROCEDURE READS REPEAT RESIGNAL RETURN SIGNAL SQL SQLEXCEPTION SQLSTATE
          SQLWARNING WHILE UNLOCK\
          """
              .split("[ \n]", -1));

  private final FakeSession session = new FakeSession();

  @Test
  void everyWordThatMysqlDoesNotReserveIsAName() {
    List<String> words =
        Stream.concat(
                GrammarTokens.TYPES.keySet().stream(),
                Stream.of(
                    "year", "month", "day", "hour", "temp", "type", "engine", "name", "text",
                    "count", "1st", "é"))
            .filter(word -> Character.isLetterOrDigit(word.charAt(0)) && !RESERVED.contains(word))
            .toList();
    assertThat(words).hasSizeGreaterThan(60);
    for (String word : words) {
      session.create(
          "CREATE TABLE _ (_ CHAR(2), SHARD KEY _ (_), SORT KEY (_))".replace("_", word));
      assertThat(
              session
                  .select(
                      "SELECT _, _._ _ FROM _ _ WHERE _ = _ GROUP BY _ ORDER BY _"
                          .replace("_", word))
                  .columns())
          .extracting(ResultColumn::name)
          .containsExactly(word, word);
      assertThat(session.error("INSERT INTO _ (_) VALUES (1)".replace("_", word)))
          .as(word)
          .isEqualTo("planned as Insert");
      assertThat(session.error("DESCRIBE _".replace("_", word)))
          .as(word)
          .isEqualTo("planned as Select");
    }
  }

  @Test
  void namesResultColumnsAsMysqlDoes() {
    String items =
        "'a' 'b', (a), +a, -a, t.A, 1.50, null, true, (1), ('x'), _utf8mb4'z', x'41', N'q', (a+1), a  +  1, -1, 1 /* c */ + 2, ' x', a AS `b``c`, a \"d\"";
    assertThat(session.select("select " + items + " from t").columns())
        .extracting(ResultColumn::name)
        .containsExactly(
            "a",
            "a",
            "a",
            "-a",
            "A",
            "1.50",
            "NULL",
            "true",
            "1",
            "x",
            "z",
            "x'41'",
            "q",
            "(a+1)",
            "a  +  1",
            "-1",
            "1 /* c */ + 2",
            "x",
            "b`c",
            "d");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          -9223372036854775808              | bigint          | -9223372036854775808
          9223372036854775808               | bigint unsigned | 9223372036854775808
          18446744073709551616              | decimal(20,0)   | 18446744073709551616
          -18446744073709551615             | decimal(20,0)   | -18446744073709551615
          000.050                           | decimal(4,3)    | 0.050
          .5                                | decimal(2,1)    | 0.5
          1.e2                              | double          | 100
          0.00000000000000000000000000000001 | double         | 1e-32
          0.1234567890123456789012345678905 | decimal(31,30)  | 0.123456789012345678901234567891
          "a""b" 'c''\\'\\%\\q'             | varchar(9)      | a"bc''\\%q
          'é€😀'                            | varchar(3)      | é€😀
          0x141 /*!99999 + 1 */ /*M! + 2 */ | varbinary(2)    | ~\001A~
          /*!80400 b'1000001' */ -- c       | varbinary(1)    | A
          _utf8mb4 x'C3A9'                  | varchar(1)      | é
          DATE '2020-2-29'                  | date            | 2020-02-29
          TIME '-1:02:03.50'                | time(2)         | -01:02:03.50
          TIMESTAMP '2020-01-01 03:00:00+02:00' | datetime    | 2020-01-01 01:00:00
          """)
  void readsLiterals(String text, String type, String value) {
    Plan.Project project = (Plan.Project) session.select("SELECT " + text).query().root();
    Literal literal = (Literal) project.outputs().getFirst();
    assertThat(literal.type().toString()).isEqualTo(type);
    assertThat(ValueText.of(literal.type(), literal.value())).isEqualTo(value);
  }

  @Test
  void saysWhereTheSyntaxGoesWrong() {
    assertThat(session.error("SELECT a\nFROM t\nWHERE a = = 1 LIMIT 2"))
        .startsWith("1064")
        .endsWith("near '= 1 LIMIT 2' at line 3");
    assertThat(session.error(" \n")).isEqualTo("1065 Query was empty");
  }

  @Test
  void damagedStatementsPlanOrFailWithAnError() {
    List<String> samples =
        List.of(
            "SELECT DISTINCT a + 1 x , COUNT ( DISTINCT s ) , AVG ( d ) FROM ( SELECT * FROM t LIMIT 1 , 2 ) q WHERE s NOT LIKE 'a' ESCAPE '!' AND a IN ( 1 , NULL ) GROUP BY 1 HAVING x > 1 ORDER BY 2 DESC",
            "SELECT CASE a WHEN 1 THEN CAST ( s AS DECIMAL ( 4 , 2 ) ) END , day - INTERVAL 1 DAY , TRIM ( LEADING 'x' FROM s ) , EXTRACT ( YEAR FROM day ) , @@ x , ANY_VALUE ( s ) FROM t WHERE EXISTS ( SELECT 0x1 )",
            "CREATE TABLE u ( a INT ( 3 ) UNSIGNED NOT NULL DEFAULT - 0 , b CHAR ( 2 ) CHARSET utf8 COLLATE utf8_bin COMMENT 'c' , SHARD KEY ( a ) , KEY ( b ) USING CLUSTERED COLUMNSTORE ) ENGINE = InnoDB COMMENT 'x'",
            "LOAD DATA LOCAL INFILE 'f' INTO TABLE t FIELDS TERMINATED BY ',' ENCLOSED BY 0x22 IGNORE 1 LINES ( a , @v ) SET b = @v + a",
            "INSERT INTO t ( a , s ) VALUES ( 1.5 , 'x' ) , ( DEFAULT , _binary 'y' )",
            "SET NAMES utf8 COLLATE utf8_bin , GLOBAL x = ON , @y := ( SELECT 1 )",
            "SHOW FULL COLUMNS FROM t IN shop WHERE Field = 'a'");
    List<String> words =
        samples.stream().flatMap(sample -> Stream.of(sample.split(" ", -1))).toList();
    Random random = new Random(2);
    int planned = 0;
    for (int round = 0; round < Integer.getInteger("sql.rounds", 3000); round++) {
      List<String> tokens =
          new ArrayList<>(List.of(samples.get(round % samples.size()).split(" ", -1)));
      for (int change = random.nextInt(2); change >= 0; change--) {
        String word = words.get(random.nextInt(words.size()));
        int place = random.nextInt(tokens.size());
        switch (random.nextInt(3)) {
          case 0 -> tokens.remove(place);
          case 1 -> tokens.add(place, word);
          default -> tokens.set(place, word);
        }
      }
      String sql = String.join(" ", tokens);
      try {
        planned += session.error(sql).startsWith("planned") ? 1 : 0;
      } catch (RuntimeException | AssertionError fault) {
        throw new AssertionError(sql, fault);
      }
    }
    assertThat(planned).isGreaterThan(30);
  }
}
