package io.teraleaf.server.account;

import io.teraleaf.core.schema.Account;
import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.LongSupplier;

/**
 * Slows the guessing of passwords. After a few failures of one user name from one address, its
 * attempts take turns at growing intervals, so that many connections guess no faster than one. The
 * wait comes before the check, or its absence would give a right guess away.
 */
final class LoginDelays {
  static final int FREE_FAILURES = 3;
  static final int MAX_SOURCES = 10_000;
  static final Duration FIRST_INTERVAL = Duration.ofMillis(100);
  static final Duration MAX_INTERVAL = Duration.ofSeconds(2);
  static final Duration MAX_WAIT = Duration.ofSeconds(5);
  static final Duration MEMORY = Duration.ofMinutes(10);

  record Source(String user, InetAddress address) {
    Source {
      user = user.substring(0, Math.min(user.length(), Account.MAX_USER_LENGTH + 1));
    }
  }

  /** {@code turnNanos} is the time of the latest attempt, which may be yet to come. */
  private record Failed(int times, long turnNanos) {}

  private final LongSupplier nanoTime;
  private final SequencedMap<Source, Failed> failed = new LinkedHashMap<>(0, 0.75f, true);

  LoginDelays(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** How long an attempt must wait for its turn; empty if too many are waiting. */
  synchronized Optional<Duration> takeTurn(Source source) {
    long now = nanoTime.getAsLong();
    Failed before = failed.get(source);
    if (before != null && now - before.turnNanos > MEMORY.toNanos()) {
      failed.remove(source);
      return Optional.of(Duration.ZERO);
    }
    if (before == null || before.times < FREE_FAILURES) {
      return Optional.of(Duration.ZERO);
    }
    long interval =
        Math.min(
            FIRST_INTERVAL.toNanos() << Math.min(before.times - FREE_FAILURES, Byte.SIZE),
            MAX_INTERVAL.toNanos());
    long wait = Math.max(0, before.turnNanos + interval - now);
    if (wait > MAX_WAIT.toNanos()) {
      return Optional.empty();
    }
    failed.put(source, new Failed(before.times, now + wait));
    return Optional.of(Duration.ofNanos(wait));
  }

  synchronized void failed(Source source) {
    long now = nanoTime.getAsLong();
    failed.merge(
        source,
        new Failed(1, now),
        (before, _) -> new Failed(before.times + 1, now + Math.max(0, before.turnNanos - now)));
    if (failed.size() > MAX_SOURCES) {
      failed.pollFirstEntry();
    }
  }

  synchronized void succeeded(Source source) {
    failed.remove(source);
  }
}
