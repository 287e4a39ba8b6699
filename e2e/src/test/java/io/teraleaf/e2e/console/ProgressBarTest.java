package io.teraleaf.e2e.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  @Test
  void withoutATerminalItPrintsFourPlainLines() {
    assertThat(run(false)).hasLineCount(4).doesNotContain("\r").endsWith("100%  1,000 rows\n");
  }

  @Test
  void onATerminalItRedrawsOneLine() {
    assertThat(run(true)).containsOnlyOnce("\n").contains("\rWork [###....").endsWith("\n");
  }

  private static String run(boolean terminal) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    ProgressBar bar = new ProgressBar(new PrintStream(text, true, UTF_8), terminal, "Work", 1000);
    LongStream.rangeClosed(1, 1000).forEach(bar);
    return text.toString(UTF_8);
  }
}
