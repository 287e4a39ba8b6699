package io.teraleaf.sql.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.parser.StatementParser;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementSplitterTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ";",
        "SELECT 1",
        "SELECT 1;; -- done",
        "SELECT ';', \"\\\";\", `;` /* ; */ # ;",
        "/*!40101 SET @a = 1; SET @b = 2 */",
        "SELECT 'open; SELECT 2"
      })
  void leavesOneStatementWhole(String sql) {
    assertThat(split(sql)).containsExactly(sql);
  }

  @Test
  void cutsAtEachSemicolon() {
    assertThat(split("BEGIN; SELECT ';';/*!40101 SET @a = 1 */;\n-- ;\nCOMMIT;"))
        .containsExactly("BEGIN", "SELECT ';'", "/*!40101 SET @a = 1 */", "-- ;\nCOMMIT;");
  }

  @Test
  void givesTheStatementsBeforeTextThatCannotBeRead() {
    assertThat(split("SELECT 1; 'open; SELECT 3")).containsExactly("SELECT 1", "'open; SELECT 3");
  }

  private static List<String> split(String sql) {
    List<String> statements = new ArrayList<>();
    new StatementSplitter(sql, () -> SqlMode.DEFAULT, StatementParser::statementEnd)
        .forEachRemaining(statements::add);
    return statements;
  }
}
