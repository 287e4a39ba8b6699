package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.console.Figures;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Map;

/** The measurements beside their targets, as a Markdown table. */
final class Report {
  private static final String HEADER =
      """
      | Work | Teraleaf | Rows/s per core | Beside | Measured | Target | Result |
      |---|--:|--:|---|--:|--:|---|
      """;

  private static final double LEAST_KERNEL_SHARE = 0.7;
  private static final double HIGH_KERNEL_SHARE = 0.9;
  private static final double HIGH_RATIO = 15;

  private final long rows;
  private final int threads;
  private final Map<Case, String> lines = new EnumMap<>(Case.class);

  Report(long rows, int threads) {
    this.rows = rows;
    this.threads = threads;
  }

  void addSpeed(Case work, double seconds, double duckDbSeconds) {
    double ratio = duckDbSeconds / seconds;
    add(
        work,
        work.title,
        Figures.duration(seconds),
        ratePerCore(seconds),
        "DuckDB " + Figures.duration(duckDbSeconds),
        Figures.threeDigits(ratio) + "x",
        plain(work.target) + "x",
        verdict(ratio >= work.target));
  }

  /** The count must pass two bars, and one of two higher ones. */
  void addCount(double seconds, double duckDbSeconds, double kernelSeconds) {
    double ratio = duckDbSeconds / seconds;
    double share = kernelSeconds / seconds;
    add(
        Case.COUNT,
        Case.COUNT.title,
        Figures.duration(seconds),
        ratePerCore(seconds),
        "DuckDB %s, bare kernel %s"
            .formatted(Figures.duration(duckDbSeconds), Figures.duration(kernelSeconds)),
        Figures.threeDigits(ratio) + "x, " + Figures.percent(share),
        "%sx and %s%%; %sx or %s%%"
            .formatted(
                plain(Case.COUNT.target),
                plain(LEAST_KERNEL_SHARE * 100),
                plain(HIGH_RATIO),
                plain(HIGH_KERNEL_SHARE * 100)),
        verdict(
            ratio >= Case.COUNT.target
                && share >= LEAST_KERNEL_SHARE
                && (ratio >= HIGH_RATIO || share >= HIGH_KERNEL_SHARE)));
  }

  void addSize(long bytes, long csvBytes, long duckDbBytes) {
    double share = (double) bytes / csvBytes;
    add(
        Case.SIZE,
        Case.SIZE.title,
        Figures.bytes(bytes),
        "",
        "CSV " + Figures.bytes(csvBytes) + " (DuckDB " + Figures.bytes(duckDbBytes) + ")",
        Figures.percent(share),
        "at most " + plain(Case.SIZE.target * 100) + "%",
        verdict(share <= Case.SIZE.target));
  }

  String markdown() {
    return HEADER + String.join("", lines.values());
  }

  private void add(Case work, String... cells) {
    lines.put(work, "| " + String.join(" | ", cells) + " |\n");
  }

  private String ratePerCore(double seconds) {
    return Figures.count((double) rows / seconds / threads);
  }

  private static String plain(double number) {
    return new BigDecimal(Figures.threeDigits(number)).stripTrailingZeros().toPlainString();
  }

  private static String verdict(boolean met) {
    return met ? "met" : "**short**";
  }
}
