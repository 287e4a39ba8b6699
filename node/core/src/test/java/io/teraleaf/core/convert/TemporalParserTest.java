package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TemporalParserTest {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  private final Random random = new Random(2);
  private final TemporalParser parser = new TemporalParser(ZoneOffset.UTC, DateOrder.NONE);

  @Test
  void calendarAgreesWithJavaTime() {
    for (long day = Temporals.MIN_DAY; day <= Temporals.MAX_DAY; day += 1 + random.nextInt(40)) {
      LocalDate date = LocalDate.ofEpochDay(day);
      int year = date.getYear();
      int month = date.getMonthValue();
      assertThat(Temporals.civil(day))
          .isEqualTo(year * 10_000 + month * 100 + date.getDayOfMonth());
      assertThat(Temporals.epochDay(year, month, date.getDayOfMonth())).isEqualTo(day);
      assertThat(Temporals.daysInMonth(year, month)).isEqualTo(date.lengthOfMonth());
    }
  }

  @Test
  void everySpellingOfARandomTimeReadsBack() {
    List<DateTimeFormatter> spellings =
        Stream.of(
                "uuuu-MM-dd HH:mm:ss.SSSSSS",
                "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'",
                " uuuu/M/d H.m.s.SSSSSS ",
                "uuuuMMddHHmmss.SSSSSS",
                "uuuu-MM-dd HH:mm:ss.SSSSSS+00:00")
            .map(pattern -> DateTimeFormatter.ofPattern(pattern, Locale.ROOT))
            .toList();
    for (int i = 0; i < 10_000; i++) {
      long micros = random.nextLong(Temporals.MIN_DATETIME, Temporals.MAX_DATETIME);
      LocalDateTime time = EPOCH.plus(micros, ChronoUnit.MICROS);
      for (DateTimeFormatter spelling : spellings) {
        byte[] text = spelling.format(time).getBytes(UTF_8);
        assertThat(parser.parseDateTime(text, 0, text.length)).isEqualTo(micros);
        assertThat(parser.hasJunk()).isFalse();
      }
      assertThat(ValueText.of(SqlType.datetime(6), Value.of(micros)))
          .isEqualTo(spellings.getFirst().format(time));
    }
  }

  @Test
  void wordAtATimePathAgreesWithJavaTimeOnDamagedText() {
    IsoDateTimes iso = new IsoDateTimes();
    for (int i = 0; i < 50_000; i++) {
      int length = List.of(10, 19, 21, 23, 26).get(random.nextInt(5));
      byte[] text = Arrays.copyOf("2024-02-28 13:45:50.123456".getBytes(UTF_8), length);
      for (int changes = random.nextInt(3); changes > 0; changes--) {
        text[random.nextInt(length)] =
            (byte) (random.nextInt(3) == 0 ? random.nextInt(256) : '0' + random.nextInt(10));
      }
      String spelled = new String(text, UTF_8);
      assertThat(iso.parse(text, 0, length)).as(spelled).isEqualTo(parseSlowly(spelled));
    }
  }

  private static long parseSlowly(String text) {
    if (!text.matches("(?!0000)\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?")) {
      return IsoDateTimes.INVALID;
    }
    try {
      String iso = text.length() == 10 ? text + "T00:00" : text.replace(' ', 'T');
      return ChronoUnit.MICROS.between(EPOCH, LocalDateTime.parse(iso));
    } catch (DateTimeParseException _) {
      return IsoDateTimes.INVALID;
    }
  }
}
