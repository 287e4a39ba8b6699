package io.teraleaf.server.admission;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class QueryQueueTest {
  private static final class Impatient implements Admission.Waiter {
    @Override
    public Duration patience() {
      return Duration.ZERO;
    }

    @Override
    public void whileKillable(Runnable wake, Runnable wait) {
      wait.run();
    }
  }

  @Test
  void theWatcherGoesOnAfterAFailure() {
    AtomicInteger looks = new AtomicInteger();
    Supplier<Map<String, Long>> globals =
        () -> {
          if (looks.incrementAndGet() == 1) {
            throw new OutOfMemoryError("made up by a test");
          }
          return Map.of();
        };
    try (QueryQueue queue = new QueryQueue(globals);
        Admission admission = queue.newAdmission(new Impatient())) {
      var _ =
          admission.run(
              () -> await().atMost(Duration.ofMinutes(1)).until(looks::get, count -> count > 1));
    }
  }
}
