package io.teraleaf.operator.run;

import java.time.Duration;

/** Reads lengths of time as resources give them. */
public final class Spans {
  private Spans() {}

  /** The schema has seen to it that this is a number and then s, m, h or d. */
  public static Duration parse(String span) {
    long count = Long.parseLong(span.substring(0, span.length() - 1));
    return switch (span.charAt(span.length() - 1)) {
      case 's' -> Duration.ofSeconds(count);
      case 'm' -> Duration.ofMinutes(count);
      case 'h' -> Duration.ofHours(count);
      case 'd' -> Duration.ofDays(count);
      default -> throw new IllegalArgumentException(span);
    };
  }
}
