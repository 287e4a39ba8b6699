package io.teraleaf.cluster.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class OperationTest {
  private final Operation.Patience patience = new Operation.Patience();

  private boolean givesUp(Remainder.Outlook outlook, int steps, int second) {
    return patience.hasRunOut(
        new Remainder(outlook, "", steps, 0), Duration.ofSeconds(second).toNanos());
  }

  @Test
  void waitsAsLongAsThereIsProgress() {
    assertThat(givesUp(Remainder.Outlook.UNDER_WAY, 3, 0)).isFalse();
    assertThat(givesUp(Remainder.Outlook.UNDER_WAY, 2, 59)).isFalse();
    assertThat(givesUp(Remainder.Outlook.UNDER_WAY, 2, 118)).isFalse();
    assertThat(givesUp(Remainder.Outlook.UNDER_WAY, 2, 119)).isTrue();
  }

  @Test
  void aCopyThatKeepsStartingOverIsNoProgress() {
    assertThat(givesUp(Remainder.Outlook.COPYING, 1, 0)).isFalse();
    assertThat(givesUp(Remainder.Outlook.HELD_UP, 1, 1)).isFalse();
    assertThat(givesUp(Remainder.Outlook.COPYING, 1, 9)).isFalse();
    assertThat(givesUp(Remainder.Outlook.HELD_UP, 1, 10)).isTrue();
  }
}
