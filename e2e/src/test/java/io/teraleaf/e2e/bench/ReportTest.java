package io.teraleaf.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void eachRowSaysWhetherItsTargetIsMet() {
    Report report = new Report(100_000_000, 2);
    report.addSize(1_100_000_000, 5_000_000_000L, 900_000_000);
    report.addSpeed(Case.SUM, 0.1, 0.59);
    report.addSpeed(Case.COUNT, 0.025, 0.4);
    report.addKernelShare(0.025, 0.017);
    assertThat(report.markdown().lines().skip(2))
        .containsExactly(
            "| Count by symbol, top ten, shuffled | 25.0 ms | 2.00 billion | DuckDB 400 ms | 16.0x | 10x | met |",
            "| The same, against the bare kernel | 25.0 ms | 2.00 billion | kernel 17.0 ms | 68.0% | 70% | **short** |",
            "| Sum of shares by symbol, shuffled | 100 ms | 500 million | DuckDB 590 ms | 5.90x | 6x | **short** |",
            "| Size on disk | 1.10 GB |  | CSV 5.00 GB (DuckDB 900 MB) | 22.0% | at most 20% | **short** |");
  }
}
