package io.teraleaf.operator.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundaryTest {
  private final Boundary boundary =
      new Boundary("at", List.of("id", "At", "state", "day", "timestamp", "date", "due"));

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          ~~                                                   => ~~
          at < '2016-01-20'                                    => ~~
          AT <= "2016-01-20"                                   => ~~
          '2016-01-20' > `at`                                  => ~~
          ((shop.t.at) < '20/01/2016'::timestamp)              => ~~
          at < DATE '2016-01-20' - INTERVAL 1 DAY              => ~~
          at < CAST('2016-01-20' AS DATE)                      => ~~
          state = 'open'                                       => state = 'open' AND
          at<'2016' && state='open'                            => state='open' AND
          at >= '2015' AND (id > 7 AND at < '2016')            => at >= '2015' AND id > 7 AND
          at BETWEEN '2015' AND '2016' AND id BETWEEN 1 AND 2  => at >= '2015' AND id BETWEEN 1 AND 2 AND
          at NOT BETWEEN '2015' AND '2016'                     => at NOT BETWEEN '2015' AND '2016' AND
          state = 'it''s \\' AND at < 1' AND at < '2016'       => state = 'it''s \\' AND at < 1' AND
          id = 1 OR id = 2 AND at < '2016'                     => (id = 1 OR id = 2 AND at < '2016') AND
          (id = 1 OR id = 2) AND (at < '2016')                 => (id = 1 OR id = 2) AND
          (id = 1) XOR (at < '2016')                           => ((id = 1) XOR (at < '2016')) AND
          NOT at < '2016'                                      => NOT at < '2016' AND
          at < '2016' IS NOT TRUE                              => at < '2016' IS NOT TRUE AND
          at < due - INTERVAL 1 DAY                            => at < due - INTERVAL 1 DAY AND
          id + at < 5 AND HOUR(at) < 12                        => id + at < 5 AND HOUR(at) < 12 AND
          CASE WHEN id AND at < '2016' AND id THEN 1 END       => CASE WHEN id AND at < '2016' AND id THEN 1 END AND
          """)
  void replacesOnlyTheUpperBounds(String condition, String kept) {
    String moved = boundary.move(condition, "'2020'", Optional.empty());
    assertThat(moved).isEqualTo((kept + " `at` < '2020'").strip());
    assertThat(boundary.move(moved, "'2020'", Optional.empty())).isEqualTo(moved);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id > 7",
        "at > '2015' AND id > 7 AND at < '2016'",
        "'2015' <= at AND id > 7",
        "id > 7 AND at BETWEEN '2015' AND '2016'"
      })
  void aSlidingWindowReplacesTheLowerBoundsToo(String condition) {
    assertThat(boundary.move(condition, "'2020'", Optional.of("'2019'")))
        .isEqualTo("id > 7 AND `at` >= '2019' AND `at` < '2020'");
  }

  @Test
  void aColumnMayHaveAnyName() {
    Boundary odd = new Boundary("a` OR é", List.of("a` OR é"));
    assertThat(odd.move("`a`` OR é` < '2016'", "'2020'", Optional.empty()))
        .isEqualTo("`a`` OR é` < '2020'");
  }

  @Test
  void theLongestConditionIsRead() {
    String term = "state = '" + "\\'".repeat(8000) + "'";
    assertThat(boundary.move(term, "'2020'", Optional.empty()))
        .isEqualTo(term + " AND `at` < '2020'");
  }
}
