package io.teraleaf.operator.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.crds.maintenance.MaintenanceSpec;
import io.teraleaf.crds.run.Window;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableTest {
  @ParameterizedTest(name = "{4}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              0 2 * * *    | UTC         | 2026-01-05T02:00:00Z | 2026-01-06T02:00:00Z | never the same time again
              0 2 * * *    | UTC         | 2026-01-05T01:59:59Z | 2026-01-05T02:00:00Z | within the minute
              0 2 * * *    | Europe/Oslo | 2026-07-01T12:00:00Z | 2026-07-02T00:00:00Z | in its zone
              30 2 * * *   | Europe/Oslo | 2026-03-28T12:00:00Z | 2026-03-29T01:30:00Z | a skipped time comes an hour later
              30 2 * * *   | Europe/Oslo | 2026-10-25T00:30:00Z | 2026-10-26T01:30:00Z | a repeated time comes once
              30 2 * * *   | Europe/Oslo | 2026-10-25T01:10:00Z | 2026-10-26T01:30:00Z | and never in the past
              0 3 * * SUN  | UTC         | 2026-01-05T00:00:00Z | 2026-01-11T03:00:00Z | days by name
              0 0 13 * 5   | UTC         | 2026-01-10T00:00:00Z | 2026-01-13T00:00:00Z | either kind of day
              0 0 29 2 *   | UTC         | 2026-01-05T00:00:00Z | 2028-02-29T00:00:00Z | a leap day
          */15 * * * * | +05:30      | 2026-01-05T00:07:00Z | 2026-01-05T00:15:00Z | steps
          """)
  void findsTheNextRun(String schedule, String zone, Instant after, Instant next, String rule) {
    assertThat(timetable(schedule, zone, null).firstAfter(after)).as(rule).contains(next);
  }

  @ParameterizedTest
  @CsvSource({
    "01:00, 05:00, 2026-01-04T23:59:59Z, 2026-01-05T00:00:00Z, false",
    "01:00, 05:00, 2026-01-05T00:00:00Z, 2026-01-05T04:00:00Z, true",
    "01:00, 05:00, 2026-01-05T04:00:00Z, 2026-01-06T00:00:00Z, false",
    "22:00, 04:00, 2026-01-05T22:30:00Z, 2026-01-06T03:00:00Z, true",
    "22:00, 04:00, 2026-01-06T01:00:00Z, 2026-01-06T03:00:00Z, true",
    "22:00, 04:00, 2026-01-06T12:00:00Z, 2026-01-06T21:00:00Z, false",
    "02:30, 03:15, 2026-03-28T12:00:00Z, 2026-03-30T00:30:00Z, false",
    "02:00, 03:00, 2026-03-28T12:00:00Z, 2026-03-30T00:00:00Z, false"
  })
  void aWindowOpensAndClosesByTheWallClock(
      String start, String end, Instant now, Instant change, boolean open) {
    Timetable timetable = timetable(null, "Europe/Oslo", new Window(start, end));
    assertThat(timetable.closedUntil(now).isEmpty()).isEqualTo(open);
    assertThat(timetable.nextChange(now)).contains(change);
  }

  @ParameterizedTest
  @CsvSource({
    "61 * * * *, UTC, 61 * * * *",
    "0 0 31 2 *, UTC, 0 0 31 2 *",
    "a b c d e, UTC, a b c d e",
    "0 2 * * *, Mars/Olympus, Mars/Olympus"
  })
  void namesWhatIsWrong(String schedule, String zone, String named) {
    assertThatThrownBy(() -> timetable(schedule, zone, null))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("'" + named + "'");
  }

  private static Timetable timetable(String schedule, String zone, Window window) {
    return new Timetable(
        new MaintenanceSpec(
            "c", "d", "t", List.of(), null, true, null, schedule, zone, window, 1, 100, false,
            null));
  }
}
