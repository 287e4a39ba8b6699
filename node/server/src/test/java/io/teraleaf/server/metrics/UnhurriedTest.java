package io.teraleaf.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class UnhurriedTest {
  @Test
  void aQuickSourceIsAskedEachTime() {
    var figure = new Unhurried<>(new AtomicInteger()::incrementAndGet, 0, Duration.ofMinutes(1));
    assertThat(List.of(figure.get(), figure.get())).containsExactly(1, 2);
  }

  @Test
  void aSourceThatHangsIsAskedOnceAndItsAnswerServesLater() {
    Semaphore answers = new Semaphore(0);
    AtomicInteger questions = new AtomicInteger();
    var figure =
        new Unhurried<>(
            () -> {
              int number = questions.incrementAndGet();
              answers.acquireUninterruptibly();
              return number;
            },
            0,
            Duration.ofMillis(1));
    assertThat(List.of(figure.get(), figure.get(), figure.get())).containsOnly(0);
    await().until(answers::hasQueuedThreads);
    assertThat(questions).hasValue(1);

    answers.release();
    await().until(() -> figure.get() == 1);
    answers.release();
  }
}
