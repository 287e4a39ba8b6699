package io.teraleaf.e2e.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The median time of some warm work, and the answer that every run gave. */
public record Timing<T>(double seconds, int runs, T answer) {
  private static final int MIN_WARM_UP_RUNS = 3;
  private static final int MIN_TIMED_RUNS = 11;

  /** Work that gives the same answer each time. */
  public interface Work<T> {
    T run() throws SQLException, InterruptedException;
  }

  /** Repeats the work for at least {@code warmUp} untimed, then at least {@code timed} more. */
  public static <T> Timing<T> of(Duration warmUp, Duration timed, Work<T> work)
      throws SQLException, InterruptedException {
    T answer = work.run();
    repeat(work, answer, warmUp, MIN_WARM_UP_RUNS);
    List<Long> nanos = repeat(work, answer, timed, MIN_TIMED_RUNS);
    Collections.sort(nanos);
    return new Timing<>(nanos.get(nanos.size() / 2) / 1e9, nanos.size(), answer);
  }

  private static <T> List<Long> repeat(Work<T> work, T expected, Duration duration, int minRuns)
      throws SQLException, InterruptedException {
    List<Long> nanos = new ArrayList<>();
    long first = System.nanoTime();
    while (nanos.size() < minRuns || System.nanoTime() - first < duration.toNanos()) {
      long started = System.nanoTime();
      T answer = work.run();
      nanos.add(System.nanoTime() - started);
      if (!answer.equals(expected)) {
        throw new IllegalStateException("One run gave " + expected + " and another " + answer);
      }
    }
    return nanos;
  }
}
