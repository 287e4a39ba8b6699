package io.teraleaf.core.time;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A hybrid logical clock: microseconds since 1970 above {@value #COUNTER_BITS} bits of counter. It
 * never goes back, and it stays ahead of every timestamp that it has observed.
 */
public final class HybridClock {
  private static final int COUNTER_BITS = 10;

  private final InstantSource wall;
  private final AtomicLong latest = new AtomicLong();

  public HybridClock(InstantSource wall) {
    this.wall = wall;
  }

  /** A timestamp above all that this clock has given or observed. */
  public long next() {
    return latest.accumulateAndGet(
        wallMicros() << COUNTER_BITS, (last, now) -> Math.max(last + 1, now));
  }

  /** The highest timestamp that this clock has given or observed. */
  public long latest() {
    return latest.get();
  }

  public void observe(long timestamp) {
    latest.accumulateAndGet(timestamp, Math::max);
  }

  public static long plus(long timestamp, Duration time) {
    return timestamp + ((time.toNanos() / 1000) << COUNTER_BITS);
  }

  /** The wall time from one timestamp to another. */
  public static long microsBetween(long earlier, long later) {
    return (later >> COUNTER_BITS) - (earlier >> COUNTER_BITS);
  }

  public long wallMicros() {
    Instant now = wall.instant();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
  }
}
