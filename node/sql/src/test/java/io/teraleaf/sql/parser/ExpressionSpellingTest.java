package io.teraleaf.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.sql.ast.ExpressionNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionSpellingTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '@',
      textBlock =
          """
          t.a+2*(b) => (`a` + (2 * `b`))
          a && b || NOT c OR !d => ((`a` and `b`) or (not(`c`)) or !(`d`))
          a - -1 != ~b DIV 2 => ((`a` - -(1)) <> (~(`b`) DIV 2))
          a NOT BETWEEN 1 AND 2 XOR b IS NULL => ((`a` not between 1 and 2) xor (`b` is NULL))
          s LIKE "a'|%" ESCAPE '|' => (`s` like _utf8mb4'a''|%' escape _utf8mb4'|')
          (a, b) IN ((1, 2), (3, 4)) => ((`a`,`b`) in ((1,2),(3,4)))
          _binary 'a' = x'41' COLLATE `binary` => (_binary'a' = (x'41' collate `binary`))
          CAST(s AS DECIMAL(5, 2)) => cast(`s` as decimal(5,2))
          TRIM(BOTH '(' FROM s) => trim(both _utf8mb4'(' from `s`)
          EXTRACT(YEAR FROM year) => extract(year from `year`)
          TIMESTAMPDIFF(DAY, day, DATE '2000-01-01') => timestampdiff(day,`day`,date '2000-01-01')
          DATE_FORMAT(d, GET_FORMAT(DATE, 'EUR')) => date_format(`d`,get_format(date,_utf8mb4'EUR'))
          CURRENT_DATE + INTERVAL a + 1 DAY => (curdate() + interval (`a` + 1) day)
          CASE a WHEN 1 THEN j->'$' END => (case `a` when 1 then json_extract(`j`,_utf8mb4'$') end)
          """)
  void isMysqlsAndStaysAsItIs(String written, String spelled) {
    assertThat(StatementParser.respell(new ExpressionNode.Spelled(written))).isEqualTo(spelled);
    assertThat(StatementParser.respell(new ExpressionNode.Spelled(spelled))).isEqualTo(spelled);
  }
}
