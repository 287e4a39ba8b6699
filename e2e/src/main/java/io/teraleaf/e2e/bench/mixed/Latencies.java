package io.teraleaf.e2e.bench.mixed;

import io.teraleaf.e2e.console.Figures;
import java.util.Arrays;

/** How long each of some requests took. For one thread. */
final class Latencies {
  private double[] seconds = new double[64];
  private int count;

  /** Adds the time from then until now. */
  void addSince(long startNanos) {
    add((System.nanoTime() - startNanos) / 1e9);
  }

  void addAll(Latencies other) {
    Arrays.stream(other.seconds, 0, other.count).forEach(this::add);
  }

  private void add(double taken) {
    if (count == seconds.length) {
      seconds = Arrays.copyOf(seconds, 2 * count);
    }
    seconds[count++] = taken;
  }

  int count() {
    return count;
  }

  double median() {
    return percentile(50);
  }

  double p99() {
    return percentile(99);
  }

  double longest() {
    return percentile(100);
  }

  private double percentile(int percent) {
    Arrays.sort(seconds, 0, count);
    return seconds[Math.max(0, Math.ceilDiv(count * percent, 100) - 1)];
  }

  String summary() {
    return "%s timed: median %s, longest %s"
        .formatted(Figures.count(count), Figures.duration(median()), Figures.duration(longest()));
  }
}
