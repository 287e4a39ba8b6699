package io.teraleaf.e2e.console;

import java.io.Console;
import java.io.PrintStream;
import java.util.Locale;
import java.util.function.LongConsumer;

/** Redraws one line on a terminal; elsewhere it prints a plain line at each quarter. */
public final class ProgressBar implements LongConsumer {
  private static final int WIDTH = 30;

  private final PrintStream out;
  private final boolean redraws;
  private final String label;
  private final long totalRows;
  private long shownPercent;

  public ProgressBar(String label, long totalRows) {
    this(System.err, isTerminal(), label, totalRows);
  }

  ProgressBar(PrintStream out, boolean redraws, String label, long totalRows) {
    this.out = out;
    this.redraws = redraws;
    this.label = label;
    this.totalRows = totalRows;
  }

  @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
  public static boolean isTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  @Override
  public void accept(long doneRows) {
    long percent = doneRows * 100 / totalRows;
    int step = redraws ? 1 : 25;
    if (percent / step == shownPercent / step) {
      return;
    }
    shownPercent = percent;
    int filled = (int) (percent * WIDTH / 100);
    out.printf(
        Locale.ROOT,
        "%s%s [%s%s] %3d%%  %,d rows%s",
        redraws ? "\r" : "",
        label,
        "#".repeat(filled),
        ".".repeat(WIDTH - filled),
        percent,
        doneRows,
        redraws && percent < 100 ? "" : "\n");
    out.flush();
  }
}
