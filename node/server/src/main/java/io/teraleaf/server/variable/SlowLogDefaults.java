package io.teraleaf.server.variable;

/** What holds on an aggregator while SET GLOBAL has not said otherwise. */
public record SlowLogDefaults(boolean enabled, long thresholdMicros) {
  public static final int MAX_SECONDS = 365 * 24 * 60 * 60;
  public static final SlowLogDefaults STANDARD = new SlowLogDefaults(true, 10_000_000);
}
