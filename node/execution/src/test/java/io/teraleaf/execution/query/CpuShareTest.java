package io.teraleaf.execution.query;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CpuShareTest {
  private static final int CORES = 8;
  private static final long SLICE_NANOS = 2_000_000;

  private final CpuShare share = new CpuShare(CORES);

  /** Gives the scans' part of a system that shares its time out evenly among busy threads. */
  private double settleBeside(int otherThreads) {
    double ofOneThread = 1;
    for (int slice = 0; slice < 10_000; slice++) {
      ofOneThread = Math.min(1, (double) CORES / (share.threads() + otherThreads));
      share.add(SLICE_NANOS, (long) (SLICE_NANOS * ofOneThread));
    }
    return ofOneThread * share.threads() / CORES;
  }

  @Test
  void scansWinBackHalfFromManyThreadsAndNarrowAgainWhenAlone() {
    assertThat(settleBeside(2 * CORES)).isBetween(0.45, 0.55);
    assertThat(share.yields()).isFalse();

    settleBeside(0);
    assertThat(share.threads()).isEqualTo(CORES);
    assertThat(share.yields()).isFalse();
  }

  @Test
  void scansYieldToAFewThreads() {
    settleBeside(CORES / 4);
    assertThat(share.threads()).isEqualTo(CORES);
    assertThat(share.yields()).isTrue();
  }

  @Test
  void theThreadsAreLimited() {
    settleBeside(1000);
    assertThat(share.threads()).isEqualTo(2 * CORES);
  }
}
