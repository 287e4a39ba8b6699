package io.teraleaf.client.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionsTest {
  private final Vocabulary vocabulary = new Vocabulary(CompletionsTest::lookUp);

  private static List<List<String>> lookUp(String sql, String... arguments) {
    String rows =
        switch (sql.replaceFirst(".*information_schema\\.(\\w+).*", "$1") + List.of(arguments)) {
          case "KEYWORDS[]" -> "SELECT:1,ORDER:1,SHOW:1";
          case "SQL_FUNCTIONS[]" -> "SUM,NOW";
          case "SCHEMATA[]" -> "shop,other";
          case "COLUMNS[shop]" -> "item:name,item:order,item:net price,item:n\u001b,sale:number";
          case "COLUMNS[other]" -> "log:note";
          default -> throw new AssertionError(sql);
        };
    return Stream.of(rows.split(",", -1)).map(row -> List.of(row.split(":", -1))).toList();
  }

  /** The cursor is at the caret. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          se^                                      | select
          SELECT S^                                | sale,SUM(,SELECT,SHOW
          USE ^                                    | shop,other
          SELECT * FROM s^                         | sale,shop
          SELECT * FROM other.^                    | log
          SELECT n^ FROM sale                      | number,now(
          SELECT nu^                               | number
          SELECT i.^ FROM sale, item AS i          | name,`order`,`net price`
          SELECT x.^ FROM sale JOIN other.log x    | note
          SELECT other.log.n^                      | note
          SELECT `net p^                           | `net price`
          """)
  void offersWhatFitsThePlace(String line, String expected) {
    TypedWord typed = new TypedWord(line.replace("^", ""), line.indexOf('^'));
    assertThat(Completions.of(vocabulary, "shop", typed))
        .extracting(each -> typed.escape(each.value(), each.complete()).toString())
        .containsExactly(expected.split(",", -1));
  }
}
