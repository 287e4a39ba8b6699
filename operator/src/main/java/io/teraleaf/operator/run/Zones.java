package io.teraleaf.operator.run;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;

/** Finds the time zones that resources name. */
public final class Zones {
  private Zones() {}

  public static Optional<ZoneId> find(String name) {
    try {
      return Optional.of(ZoneId.of(name));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  public static String missing(String name) {
    return "There is no time zone '" + name + "'. Give one such as Europe/Oslo or +02:00";
  }
}
