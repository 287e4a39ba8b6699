package io.teraleaf.operator.run;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.teraleaf.crds.run.RunSpec;
import io.teraleaf.crds.run.Window;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A schedule and a window in their time zone. Both go by the wall clock: a time that a change of
 * clocks skips comes later by that change, and one that it repeats comes once.
 */
final class Timetable {
  private static final CronParser CRON =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

  private final ZoneId zone;
  private final @Nullable ExecutionTime schedule;
  private final Optional<Window> window;

  /** Fails with an {@link IllegalArgumentException} that names what is wrong. */
  Timetable(RunSpec spec) {
    zone =
        Zones.find(spec.timeZone())
            .orElseThrow(() -> new IllegalArgumentException(Zones.missing(spec.timeZone())));
    String cron = spec.schedule();
    schedule = cron == null ? null : parse(cron);
    window = spec.allowedHours();
  }

  private static ExecutionTime parse(String cron) {
    try {
      ExecutionTime times = ExecutionTime.forCron(CRON.parse(cron));
      if (times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isEmpty()) {
        throw new IllegalArgumentException("it names no day that exists");
      }
      return times;
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "The schedule '" + cron + "' is wrong: " + e.getMessage(), e);
    }
  }

  /** Empty without a schedule. */
  Optional<Instant> firstAfter(Instant time) {
    if (schedule == null) {
      return Optional.empty();
    }
    ZonedDateTime wall = time.atZone(zone).withZoneSameLocal(ZoneOffset.UTC);
    while (true) {
      Optional<ZonedDateTime> next = schedule.nextExecution(wall);
      Optional<Instant> instant =
          next.map(found -> found.toLocalDateTime().atZone(zone).toInstant());
      if (instant.isEmpty() || instant.get().isAfter(time)) {
        return instant;
      }
      wall = next.orElseThrow();
    }
  }

  /** Empty while a run may work. */
  Optional<Instant> closedUntil(Instant now) {
    return window.map(hours -> opening(hours, now).start()).filter(now::isBefore);
  }

  /** When the window next opens or closes. */
  Optional<Instant> nextChange(Instant now) {
    return closedUntil(now).or(() -> window.map(hours -> opening(hours, now).end()));
  }

  private record Opening(Instant start, Instant end) {}

  /** The first that has not ended. A change of clocks may leave nothing of a short one. */
  private Opening opening(Window hours, Instant now) {
    LocalTime start = LocalTime.parse(hours.start());
    LocalTime end = LocalTime.parse(hours.end());
    for (LocalDate day = LocalDate.ofInstant(now, zone).minusDays(1); ; day = day.plusDays(1)) {
      Instant opens = day.atTime(start).atZone(zone).toInstant();
      Instant closes =
          day.plusDays(end.isAfter(start) ? 0 : 1).atTime(end).atZone(zone).toInstant();
      if (closes.isAfter(now) && closes.isAfter(opens)) {
        return new Opening(opens, closes);
      }
    }
  }
}
