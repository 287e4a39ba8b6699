package io.teraleaf.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  @Test
  void eachRowSaysWhetherItsTargetIsMet() {
    Report report = new Report(100_000_000, 2);
    report.addSize(1_100_000_000, 5_000_000_000L, 900_000_000);
    report.addSpeed(Case.SUM, 0.1, 0.59);
    report.addCount(0.025, 0.4, 0.02);
    assertThat(report.markdown().lines().skip(2))
        .containsExactly(
            "| Count by symbol, top ten, shuffled | 25.0 ms | 2.00 billion | DuckDB 400 ms, bare kernel 20.0 ms | 16.0x, 80.0% | 10x and 70%; 15x or 90% | met |",
            "| Sum of shares by symbol, shuffled | 100 ms | 500 million | DuckDB 590 ms | 5.90x | 6x | **short** |",
            "| Size on disk | 1.10 GB |  | CSV 5.00 GB (DuckDB 900 MB) | 22.0% | at most 20% | **short** |");
  }

  @ParameterizedTest
  @CsvSource({"12, 0.91, met", "14, 0.89, **short**", "16, 0.69, **short**", "9, 0.95, **short**"})
  void theCountPassesBothLowBarsAndAHighOne(double ratio, double share, String verdict) {
    Report report = new Report(100_000_000, 2);
    report.addCount(1, ratio, share);
    assertThat(report.markdown()).endsWith("| " + verdict + " |\n");
  }
}
