package io.teraleaf.e2e.bench.fanout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ProjectionTest {
  /** With the round trip and 1 ms of transfer, the fixed costs of up to four leaves are 10 ms. */
  private final Projection costs = new Projection(2e9, 0.0045, 0.004, 1.25e6, 4, 200);

  @Test
  void theScanHasTheTimeThatTheFixedCostsLeave() {
    // 49.99 billion rows in the remaining 39.99 ms take just over 625 cores.
    assertThat(costs.coresFor(49_990_000_000L)).hasValue(626);
  }

  @Test
  void moreLeavesCostTheAggregatorMore() {
    assertThat(costs.fixedSeconds(1)).isCloseTo(0.010, within(1e-9));
    assertThat(costs.fixedSeconds(1600)).isCloseTo(0.015, within(1e-9));
  }

  @Test
  void aSmallTableIsOutOfReach() {
    assertThat(costs.coresFor(12_000_000_000L)).isEmpty();
  }
}
