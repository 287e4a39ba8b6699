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

  void addKernelShare(double seconds, double kernelSeconds) {
    double share = kernelSeconds / seconds;
    add(
        Case.COUNT,
        "The same, against the bare kernel",
        Figures.duration(seconds),
        ratePerCore(seconds),
        "kernel " + Figures.duration(kernelSeconds),
        Figures.percent(share),
        plain(Case.KERNEL_TARGET * 100) + "%",
        verdict(share >= Case.KERNEL_TARGET));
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
    lines.merge(work, "| " + String.join(" | ", cells) + " |\n", String::concat);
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
