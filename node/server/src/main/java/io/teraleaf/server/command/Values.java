package io.teraleaf.server.command;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.server.config.StartRefused;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags. */
final class Values {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})(ms|s|m|h)");
  private static final Duration MAX_DURATION = Duration.ofDays(365);

  private Values() {}

  static Address address(String text) {
    try {
      return Address.parse(text.strip());
    } catch (SqlException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (parts.matches()) {
      ChronoUnit unit =
          switch (parts.group(2)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            default -> ChronoUnit.HOURS;
          };
      Duration duration = Duration.of(Long.parseLong(parts.group(1)), unit);
      if (duration.compareTo(MAX_DURATION) <= 0) {
        return duration;
      }
    }
    throw new TypeConversionException(
        "'" + text + "' is not a time of up to a year, such as 500ms, 30s, 5m or 1h");
  }

  static Path folder(String flag, String text) {
    if (text.isBlank()) {
      throw new StartRefused(flag + " must name a folder");
    }
    return Path.of(text).toAbsolutePath();
  }
}
