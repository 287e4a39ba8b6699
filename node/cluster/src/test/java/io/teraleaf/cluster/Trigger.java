package io.teraleaf.cluster;

/** Strikes once, after a number of steps. */
final class Trigger {
  private final Runnable strike;
  private int stepsLeft;

  Trigger(int steps, Runnable strike) {
    this.stepsLeft = steps;
    this.strike = strike;
  }

  synchronized void step() {
    if (stepsLeft-- == 0) {
      strike.run();
    }
  }

  synchronized void disarm() {
    stepsLeft = -1;
  }
}
