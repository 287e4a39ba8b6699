package io.teraleaf.server.command;

import io.teraleaf.server.config.StartRefused;
import io.teraleaf.server.variable.SlowLogDefaults;
import picocli.CommandLine.Option;

/** The defaults of the variables that govern the slow-statement log. */
final class SlowLogFlags {
  @Option(
      names = "--slow-query-log",
      arity = "1",
      paramLabel = "true|false",
      description = "Whether slow statements are logged (default: true).")
  boolean enabled = SlowLogDefaults.STANDARD.enabled();

  @Option(
      names = "--long-query-time",
      paramLabel = "SECONDS",
      description = "A statement that takes longer is slow (default: 10).")
  double seconds = SlowLogDefaults.STANDARD.thresholdMicros() / 1e6;

  SlowLogDefaults toDefaults() {
    if (Double.isNaN(seconds) || seconds < 0 || seconds > SlowLogDefaults.MAX_SECONDS) {
      throw new StartRefused(
          "--long-query-time must be from 0 to %d, not %s"
              .formatted(SlowLogDefaults.MAX_SECONDS, seconds));
    }
    return new SlowLogDefaults(enabled, Math.round(seconds * 1e6));
  }
}
