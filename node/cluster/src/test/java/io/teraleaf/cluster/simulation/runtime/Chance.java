package io.teraleaf.cluster.simulation.runtime;

import java.time.Duration;
import java.util.List;

/** Choices from the run's seed. */
public final class Chance {
  private Chance() {}

  public static boolean oneIn(int cases) {
    return Scheduler.random().nextInt(cases) == 0;
  }

  /** Both ends are included. */
  public static int between(int least, int most) {
    return Scheduler.random().nextInt(least, most + 1);
  }

  public static <T> T oneOf(List<T> choices) {
    return choices.get(Scheduler.random().nextInt(choices.size()));
  }

  /** A time in that range, with each order of magnitude equally likely. */
  public static Duration millis(double least, double most) {
    double factor = StrictMath.pow(most / least, Scheduler.random().nextDouble());
    return Duration.ofNanos((long) (least * factor * 1e6));
  }
}
