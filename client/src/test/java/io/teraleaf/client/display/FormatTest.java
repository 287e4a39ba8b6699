package io.teraleaf.client.display;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {
  private static final String HOSTILE = "\u001b[2J\u009b\u202e\r";

  private static String print(Format format, boolean toTerminal, String label, String... values)
      throws IOException {
    StringWriter out = new StringWriter();
    Printer printer =
        format.open(List.of(new Heading(label, Heading.Kind.TEXT, 0)), out, () -> toTerminal);
    for (String value : values) {
      printer.row(new String[] {value});
    }
    printer.finish();
    return out.toString();
  }

  @ParameterizedTest
  @EnumSource
  void neitherValuesNorLabelsControlATerminal(Format format) throws IOException {
    assertThat(print(format, true, HOSTILE, HOSTILE))
        .contains("[2J\\u009b\\u202e\\r")
        .matches("[ -~\n]+");
  }

  @Test
  void csvForAProgramKeepsEveryCharacter() throws IOException {
    assertThat(print(Format.CSV, false, "a", HOSTILE, null, "", "x\"y"))
        .isEqualTo("a\n\"" + HOSTILE + "\"\n\\N\n\"\"\n\"x\"\"y\"\n");
  }

  @Test
  void tableAlignsWideCharactersAndSeveralLines() throws IOException {
    assertThat(print(Format.TABLE, false, "a", "日本語", "e\u0301\nz", null))
        .isEqualTo(
            """
            +--------+
            | a      |
            +--------+
            | 日本語 |
            | e\u0301      |
            | z      |
            | NULL   |
            +--------+
            """);
  }

  @Test
  void tablePrintsFullPagesAtOnceAndWidensForLaterOnes() throws IOException {
    StringWriter out = new StringWriter();
    Printer table = new TablePrinter(List.of(new Heading("n", Heading.Kind.NUMBER, 0)), out);
    for (int row = 0; row < TablePrinter.PAGE_ROWS; row++) {
      table.row(new String[] {"1"});
    }
    assertThat(out.toString()).hasLineCount(3 + TablePrinter.PAGE_ROWS);
    table.row(new String[] {"22"});
    table.row(new String[] {"3"});
    table.finish();
    assertThat(out.toString()).endsWith("| 1 |\n+----+\n| n  |\n+----+\n| 22 |\n|  3 |\n+----+\n");
  }

  @Test
  void emptyResultsStayWellFormed() throws IOException {
    assertThat(print(Format.JSON, false, "a")).isEqualTo("[]\n");
    assertThat(print(Format.CSV, false, "a")).isEqualTo("a\n");
  }
}
