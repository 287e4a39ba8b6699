package io.teraleaf.client.display;

import io.teraleaf.client.value.CsvFields;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** CSV with a header, quoted as an export is. NULL is an empty field, and an empty string "". */
final class CsvPrinter implements Printer {
  private final List<Heading> headings;
  private final Writer out;
  private final boolean toTerminal;
  private final StringBuilder line = new StringBuilder();

  CsvPrinter(List<Heading> headings, Writer out, boolean toTerminal) throws IOException {
    this.headings = headings;
    this.out = out;
    this.toTerminal = toTerminal;
    out.write(
        headings.stream()
            .map(each -> text(each.label()))
            .collect(Collectors.joining(",", "", "\n")));
  }

  @Override
  public void row(@Nullable String[] values) throws IOException {
    line.setLength(0);
    for (int i = 0; i < values.length; i++) {
      line.append(i == 0 ? "" : ",").append(field(headings.get(i), values[i]));
    }
    // Readers skip a blank line.
    out.append(line.isEmpty() ? "\\N" : line).append('\n');
  }

  private String field(Heading heading, @Nullable String value) {
    if (value == null) {
      return "";
    }
    return switch (heading.kind()) {
      case NUMBER, BITS, TIME, DATE_AND_TIME -> value;
      case BYTES -> Words.BYTES_PREFIX + value;
      case TEXT, JSON -> text(value);
    };
  }

  private String text(String value) {
    String field = CsvFields.ofText(value);
    return toTerminal ? Harmless.lines(field) : field;
  }
}
