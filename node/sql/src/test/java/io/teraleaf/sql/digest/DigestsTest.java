package io.teraleaf.sql.digest;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.statement.Digest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigestsTest {
  private static Digest digest(String sql) {
    return Digests.of(sql, SqlMode.DEFAULT, "shop");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select  a,count(*) from t /* 7 */ where b=-1.5e3;  | SELECT a, count(*) FROM t WHERE b = ?
          SELECT a - 1, ? - 2, NULL - 3 FROM s.t LIMIT 5     | SELECT a - ?, ? - ?, ? - ? FROM s.t LIMIT ?
          SELECT _utf8mb4'a' 'b', x'ff', N'c', -1            | SELECT ?, ?, ?, ?
          SELECT a IS NULL, b = TRUE, @v, @@session.port     | SELECT a IS NULL, b = ?, @v, @@session.port
          SELECT a IN (1, -2, NULL, DATE '2020-01-01', ?)    | SELECT a IN (...)
          SELECT (a, b) NOT IN ((1, 2), (3, 4))              | SELECT (a, b) NOT IN (...)
          SELECT a IN (1, b), c IN (SELECT 1)                | SELECT a IN (?, b), c IN (SELECT ?)
          SELECT POSITION('a' IN 'b'), POSITION('a' IN c)    | SELECT POSITION(? IN ?), POSITION(? IN c)
          INSERT INTO t (value) VALUES (1), (NOW() + (2))    | INSERT INTO t(value) VALUES (...)
          INSERT t VALUES (1) ON DUPLICATE KEY UPDATE a = VALUES(b) | INSERT t VALUES (...) ON DUPLICATE KEY UPDATE a = VALUES (b)
          commit                                             | COMMIT
          SELECT a IN (1, 2                                  | SELECT a IN (?, ?
          INSERT t VALUES (1), (2                            | INSERT t VALUES (...)
          SELECT 'open                                       | (statements with syntax errors)
          """)
  void valuesAndListsAreFolded(String sql, String shape) {
    assertThat(digest(sql).text()).isEqualTo(shape);
  }

  @Test
  void spellingDoesNotCountButNamesAndTheDatabaseDo() {
    Digest digest = digest("SELECT a b FROM t");
    assertThat(digest("select `a` B\nfrom t -- why")).isEqualTo(digest).hasSameHashCodeAs(digest);
    assertThat(digest("SELECT ab FROM t")).isNotEqualTo(digest);
    Digest elsewhere = Digests.of("SELECT a b FROM t", SqlMode.DEFAULT, null);
    assertThat(elsewhere).isNotEqualTo(digest).returns(digest.hex(), Digest::hex);
  }

  @Test
  void onlyAShapeWithoutValuesOrSecretsLeavesNothingOut() {
    assertThat(Stream.of("call p()", "CALL p(1)", "DO a IN (1)", "ALTER USER a IDENTIFIED BY b"))
        .filteredOn(sql -> Digests.leavesNothingOut(digest(sql)))
        .containsExactly("call p()");
  }

  @Test
  void longShapesAreCutButStillToldApart() {
    String start = "SELECT " + "a + ".repeat(2000);
    assertThat(digest(start + "b").text())
        .hasSizeBetween(2000, Digests.MAX_TEXT_CHARACTERS)
        .endsWith(" ...");
    assertThat(digest(start + "b")).isNotEqualTo(digest(start + "c"));
  }

  @Test
  void neitherTextNorIdDependsOnAPasswordThatIsNoString() {
    Digest digest = digest("CREATE USER ann IDENTIFIED BY hunter2");
    assertThat(digest.text()).doesNotContain("hunter2");
    assertThat(digest("CREATE USER ann IDENTIFIED BY `other`")).isEqualTo(digest);
  }
}
