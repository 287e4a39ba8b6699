package io.teraleaf.client.display;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line for each value, for rows that are too wide for a table. */
final class VerticalPrinter implements Printer {
  private static final String STARS = "*".repeat(27);

  private final List<Heading> headings;
  private final Writer out;
  private final List<String> labels;
  private long rows;

  VerticalPrinter(List<Heading> headings, Writer out) {
    this.headings = headings;
    this.out = out;
    List<String> names = headings.stream().map(each -> Harmless.line(each.label())).toList();
    int width = names.stream().mapToInt(Harmless::width).max().orElse(0);
    labels =
        names.stream().map(name -> " ".repeat(width - Harmless.width(name)) + name + ": ").toList();
  }

  @Override
  public void row(@Nullable String[] values) throws IOException {
    rows++;
    out.write(STARS + " " + rows + ". row " + STARS + "\n");
    for (int i = 0; i < values.length; i++) {
      out.append(labels.get(i)).append(headings.get(i).shown(values[i])).append('\n');
    }
  }
}
