package io.teraleaf.e2e.kubernetes.support;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Waits for things that Kubernetes does in its own time. */
public final class Waiting {
  private static final Duration LIMIT = Duration.ofMinutes(4);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private Waiting() {}

  public static void until(String what, Callable<Boolean> condition)
      throws IOException, InterruptedException {
    until(what, condition, Boolean::booleanValue);
  }

  /** Looks again and again, also after an exception, and gives the first sight that is wanted. */
  public static <T> T until(String what, Callable<T> look, Predicate<T> wanted)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    Object last;
    do {
      try {
        T sight = look.call();
        if (wanted.test(sight)) {
          return sight;
        }
        last = sight;
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) {
        last = e;
      }
      Thread.sleep(POLL_INTERVAL);
    } while (System.nanoTime() - started < LIMIT.toNanos());
    throw new IOException("Waited in vain for %s. Last seen: %s".formatted(what, last));
  }
}
