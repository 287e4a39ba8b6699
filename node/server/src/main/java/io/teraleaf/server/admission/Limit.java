package io.teraleaf.server.admission;

import java.util.Locale;
import java.util.Map;

/** The global variables of admission. The catalog has the values that SET GLOBAL has given. */
public enum Limit {
  /** In microseconds. */
  HEAVY_QUERY_TIME(2_000_000),
  MAX_HEAVY_QUERIES(16),
  MAX_QUEUED_QUERIES(1000),
  /** In seconds. A session may have a value of its own. */
  QUERY_QUEUE_TIMEOUT(3600);

  private final String variable = name().toLowerCase(Locale.ROOT);
  private final long initial;

  Limit(long initial) {
    this.initial = initial;
  }

  public String variable() {
    return variable;
  }

  public long initial() {
    return initial;
  }

  long in(Map<String, Long> globals) {
    return globals.getOrDefault(variable, initial);
  }
}
