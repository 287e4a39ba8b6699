package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Timing;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.OptionalDouble;

/** The measurements beside their targets, as a Markdown table. */
public final class Findings {
  private final StringBuilder table =
      new StringBuilder(
          """
          | Work | Teraleaf | Beside | Measured | Target | Result |
          |---|--:|---|--:|--:|---|
          """);

  /** A rate that should be at least a multiple of another. */
  public void addRate(String work, double rate, String other, double otherRate, double least) {
    double ratio = rate / otherRate;
    add(
        work,
        perSecond(rate),
        other + " " + perSecond(otherRate),
        times(ratio),
        plain(least) + "x",
        verdict(ratio >= least));
  }

  /** A time that should be within a multiple of another. */
  public void addTime(
      String work, Timing<?> timing, String other, Timing<?> otherTiming, double most) {
    addSeconds(work, timing.seconds(), other, otherTiming.seconds(), OptionalDouble.of(most));
  }

  /** A time that has no target. */
  public void addTime(String work, Timing<?> timing, String other, Timing<?> otherTiming) {
    addSeconds(work, timing.seconds(), other, otherTiming.seconds(), OptionalDouble.empty());
  }

  public void addSeconds(
      String work, double seconds, String other, double otherSeconds, OptionalDouble most) {
    double ratio = seconds / otherSeconds;
    add(
        work,
        Figures.duration(seconds),
        other + " " + Figures.duration(otherSeconds),
        times(ratio),
        most.isPresent() ? "within " + plain(most.getAsDouble()) + "x" : "",
        most.isPresent() ? verdict(ratio <= most.getAsDouble()) : "");
  }

  /** A rate that has no target. */
  public void addRate(String work, double rate, String other, double otherRate) {
    add(work, perSecond(rate), other + " " + perSecond(otherRate), times(rate / otherRate), "", "");
  }

  /** A time that should be at most a share of another. */
  public void addShare(
      String work, double seconds, String other, double otherSeconds, double most) {
    double share = seconds / otherSeconds;
    add(
        work,
        Figures.duration(seconds),
        other + " " + Figures.duration(otherSeconds),
        Figures.percent(share),
        "at most " + plain(most * 100) + "%",
        verdict(share <= most));
  }

  public void addSize(String work, long bytes, String other, long otherBytes, double most) {
    double share = (double) bytes / otherBytes;
    add(
        work,
        Figures.bytes(bytes),
        other + " " + Figures.bytes(otherBytes),
        Figures.percent(share),
        "at most " + plain(most * 100) + "%",
        verdict(share <= most));
  }

  /** Times of which even the longest should be within a limit. */
  public void addWorstTime(String work, double[] seconds, String beside, double most) {
    double worst = Arrays.stream(seconds).max().orElseThrow();
    add(
        work,
        "median " + Figures.duration(Figures.median(seconds)),
        beside,
        "worst of " + seconds.length + ": " + Figures.duration(worst),
        plain(most) + " s",
        verdict(worst <= most));
  }

  /** Times of which even the longest should exceed another by no more than {@code most} seconds. */
  public void addDelay(
      String work, double[] seconds, String other, double otherSeconds, double most) {
    double delay = Arrays.stream(seconds).max().orElseThrow() - otherSeconds;
    add(
        work,
        "median " + Figures.duration(Figures.median(seconds)),
        other + " " + Figures.duration(otherSeconds),
        "worst of " + seconds.length + ": " + Figures.duration(delay) + " more",
        "at most " + plain(most) + " s more",
        verdict(delay <= most));
  }

  /** Times that have no target. */
  public void addTimes(String work, double[] seconds) {
    double worst = Arrays.stream(seconds).max().orElseThrow();
    add(
        work,
        "median " + Figures.duration(Figures.median(seconds)),
        "",
        "worst of " + seconds.length + ": " + Figures.duration(worst),
        "",
        "");
  }

  /** A size that should stay below a limit. */
  public void addPeakSize(String work, long bytes, String beside, long limitBytes) {
    add(
        work,
        Figures.bytes(bytes),
        beside,
        Figures.percent((double) bytes / limitBytes) + " of the target",
        "under " + Figures.bytes(limitBytes),
        verdict(bytes < limitBytes));
  }

  /** Statements of which none should fail. */
  public void addFailures(String work, long failed, long statements, String beside) {
    add(
        work,
        Figures.count((double) statements) + " statements",
        beside,
        failed + " failed",
        "none",
        verdict(failed == 0));
  }

  /** The time within which 99 of 100 requests were answered. */
  public void addP99(String work, double seconds, String beside, OptionalDouble most) {
    add(
        work,
        "p99 " + Figures.duration(seconds),
        beside,
        most.isPresent() ? Figures.percent(seconds / most.getAsDouble()) + " of the target" : "",
        most.isPresent() ? "under " + Figures.duration(most.getAsDouble()) : "",
        most.isPresent() ? verdict(seconds < most.getAsDouble()) : "");
  }

  /** A target that is a behaviour, and no figure. */
  public void addOutcome(
      String work, String result, String beside, String measured, String target, boolean met) {
    add(work, result, beside, measured, target, verdict(met));
  }

  /** A time that should be within a limit. */
  public void addLimitedTime(String work, double seconds, String beside, double most) {
    add(work, Figures.duration(seconds), beside, "", plain(most) + " s", verdict(seconds <= most));
  }

  /** A figure that has no target. */
  public void addFigure(String work, String figure, String beside) {
    add(work, figure, beside, "", "", "");
  }

  public String markdown() {
    return table.toString();
  }

  private void add(String... cells) {
    String line = "| " + String.join(" | ", cells) + " |\n";
    System.err.print(line);
    table.append(line);
  }

  private static String perSecond(double rate) {
    return Figures.count(rate) + "/s";
  }

  private static String times(double ratio) {
    return Figures.threeDigits(ratio) + "x";
  }

  private static String plain(double number) {
    return new BigDecimal(Figures.threeDigits(number)).stripTrailingZeros().toPlainString();
  }

  private static String verdict(boolean met) {
    return met ? "met" : "**short**";
  }
}
