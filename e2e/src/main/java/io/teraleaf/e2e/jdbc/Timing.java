package io.teraleaf.e2e.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Times work that gives the same answer on every run. */
public final class Timing<T> {
  private static final int TURNS = 5;
  private static final int MIN_RUNS_A_TURN = 3;

  public interface Work<T> {
    T run() throws SQLException, InterruptedException;
  }

  /** Work that checks its own answer. */
  public interface Checked {
    void run() throws SQLException;
  }

  private final Work<T> work;
  private final T answer;
  private final List<Long> nanos = new ArrayList<>();

  /** Repeats the work, untimed, for at least {@code warmUp}. */
  public Timing(Duration warmUp, Work<T> work) throws SQLException, InterruptedException {
    this.work = work;
    answer = work.run();
    if (!warmUp.isZero()) {
      repeat(warmUp);
      nanos.clear();
    }
  }

  public static Timing<?> of(Duration warmUp, Checked work)
      throws SQLException, InterruptedException {
    return new Timing<>(
        warmUp,
        () -> {
          work.run();
          return true;
        });
  }

  /** Times each for at least this long, in turns, so that a machine's slow spells hit all alike. */
  public static void measure(Duration each, List<Timing<?>> timings)
      throws SQLException, InterruptedException {
    // Without any time, the caller only wants the answers checked.
    for (int turn = 0; turn < (each.isZero() ? 1 : TURNS); turn++) {
      for (Timing<?> timing : timings) {
        timing.repeat(each.dividedBy(TURNS));
      }
    }
  }

  private void repeat(Duration duration) throws SQLException, InterruptedException {
    long first = System.nanoTime();
    for (int run = 0;
        run < MIN_RUNS_A_TURN || System.nanoTime() - first < duration.toNanos();
        run++) {
      long started = System.nanoTime();
      T again = work.run();
      nanos.add(System.nanoTime() - started);
      if (!again.equals(answer)) {
        throw new IllegalStateException("One run gave " + answer + " and another " + again);
      }
    }
  }

  /** The median of the timed runs. */
  public double seconds() {
    return nanos.stream().sorted().toList().get(nanos.size() / 2) / 1e9;
  }

  public double fastestSeconds() {
    return Collections.min(nanos) / 1e9;
  }

  public int runs() {
    return nanos.size();
  }

  public T answer() {
    return answer;
  }
}
