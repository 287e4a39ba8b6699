package io.teraleaf.client.load;

import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.value.Words;
import java.io.PrintWriter;
import java.util.Locale;

/** One line on a terminal that is drawn over and over. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final int NAME_LENGTH = 30;

  private final PrintWriter terminal;
  private final boolean visible;
  private String drawn = "";

  ProgressBar(PrintWriter terminal, boolean visible) {
    this.terminal = terminal;
    this.visible = visible;
  }

  void show(String verb, DataFile file, double done) {
    if (visible) {
      int percent = Math.clamp(Math.round(done * 100), 0, 100);
      int filled = percent * WIDTH / 100;
      String name = Words.printable(file.name());
      draw(
          String.format(
              Locale.ROOT,
              "%s %s [%s%s] %3d%%",
              verb,
              name.substring(Math.max(0, name.length() - NAME_LENGTH)),
              "#".repeat(filled),
              "-".repeat(WIDTH - filled),
              percent));
    }
  }

  private void draw(String line) {
    if (!line.equals(drawn)) {
      terminal.print("\r" + line + " ".repeat(Math.max(0, drawn.length() - line.length())) + "\r");
      terminal.flush();
      drawn = line;
    }
  }

  @Override
  public void close() {
    draw("");
  }
}
