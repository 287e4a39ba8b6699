package io.teraleaf.sql.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          CREATE USER a IDENTIFIED BY 'hush', b | CREATE USER a IDENTIFIED <secret>
          alter user a identifed by hush | alter user a identifed <secret>
          CREATE USER a WITH PASSWORD 'hush' | CREATE USER a WITH PASSWORD <secret>
          CREATE/**/USER a IDENTIFIED/**/BY'hush' | CREATE/**/USER a IDENTIFIED <secret>
          UPDATE t SET a = 1; SET PASSWORD = 'hush' | UPDATE t SET a = 1; SET PASSWORD <secret>
          SET @s = 'SET PASSWORD = "hush"' | SET @s = 'SET PASSWORD <secret>
          UPDATE t SET password = 'shown' | UPDATE t SET password = 'shown'
          SELECT identified FROM t ORDER BY 1 | SELECT identified FROM t ORDER BY 1
          """)
  void textEndsWhereAPasswordMayBegin(String sql, String shown) {
    assertThat(PasswordText.opening(sql, 100)).isEqualTo(shown);
  }

  @Test
  void noSyntaxErrorShowsAPassword() {
    String sql = "CREATE USER a IDENTIFIED BY 'qqq', b IDENTIFIED BY 'qqq'";
    for (int position = 0; position <= sql.length(); position++) {
      assertThat(SqlText.syntaxError(sql, position)).hasMessageNotContaining("q");
    }
  }
}
