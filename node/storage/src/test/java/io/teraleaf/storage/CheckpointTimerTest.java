package io.teraleaf.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CheckpointTimerTest {
  private static final long ONE_MIB = 1 << 20;

  private final AtomicLong nanos = new AtomicLong();
  private final CheckpointTimer timer = new CheckpointTimer(nanos::get);

  @Test
  void aLogIsDueAfterAMinuteUnlessItIsTiny() {
    pass(59);
    assertThat(timer.isDue(ONE_MIB)).isFalse();
    pass(1);
    assertThat(timer.isDue(ONE_MIB)).isTrue();
    assertThat(timer.isDue(1000)).isFalse();
    timer.postpone();
    assertThat(timer.isDue(ONE_MIB)).isFalse();
  }

  @Test
  void aCostlyCheckpointIsFollowedByALongRest() {
    timer.time(() -> pass(2));
    pass(399);
    assertThat(timer.isDue(ONE_MIB)).isFalse();
    pass(1);
    assertThat(timer.isDue(ONE_MIB)).isTrue();
  }

  private void pass(int seconds) {
    nanos.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
  }
}
