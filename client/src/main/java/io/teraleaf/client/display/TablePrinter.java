package io.teraleaf.client.display;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table with borders. Columns are sized a page at a time, and a page that needs wider ones starts
 * with the header again.
 */
final class TablePrinter implements Printer {
  static final int PAGE_ROWS = 1000;
  private static final int PAGE_CHARACTERS = 1 << 20;

  /** A longer line sticks out, so that it does not widen every other row. */
  private static final int MAX_WIDTH = 200;

  private final List<Heading> headings;
  private final Writer out;
  private final String[] labels;
  private final int[] widths;
  private final List<String[]> page = new ArrayList<>();
  private final StringBuilder line = new StringBuilder();
  private long pageCharacters;
  private String printedRule = "";

  TablePrinter(List<Heading> headings, Writer out) {
    this.headings = headings;
    this.out = out;
    labels = headings.stream().map(each -> Harmless.line(each.label())).toArray(String[]::new);
    widths = new int[labels.length];
    widenFor(labels);
  }

  @Override
  public void row(@Nullable String[] values) throws IOException {
    String[] cells = new String[values.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = headings.get(i).shown(values[i]);
      pageCharacters += cells[i].length() + 1;
    }
    widenFor(cells);
    page.add(cells);
    if (page.size() == PAGE_ROWS || pageCharacters > PAGE_CHARACTERS) {
      printPage();
    }
  }

  @Override
  public void finish() throws IOException {
    boolean isEmpty = page.isEmpty() && printedRule.isEmpty();
    printPage();
    out.write(isEmpty ? "" : printedRule);
  }

  private void widenFor(String[] cells) {
    for (int i = 0; i < cells.length; i++) {
      for (String part : cells[i].split("\n", -1)) {
        widths[i] = Math.clamp(Harmless.width(part), widths[i], MAX_WIDTH);
      }
    }
  }

  private void printPage() throws IOException {
    String rule =
        Arrays.stream(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(Collectors.joining("+", "+", "+\n"));
    if (!rule.equals(printedRule)) {
      printedRule = rule;
      out.write(rule);
      print(labels, false);
      out.write(rule);
    }
    for (String[] cells : page) {
      print(cells, true);
    }
    page.clear();
    pageCharacters = 0;
    out.flush();
  }

  private void print(String[] cells, boolean alignsNumbers) throws IOException {
    int[] starts = new int[cells.length];
    for (boolean more = true; more; ) {
      more = false;
      line.setLength(0);
      for (int i = 0; i < cells.length; i++) {
        int lineFeed = cells[i].indexOf('\n', starts[i]);
        String part = cells[i].substring(starts[i], lineFeed < 0 ? cells[i].length() : lineFeed);
        starts[i] = lineFeed < 0 ? cells[i].length() : lineFeed + 1;
        more |= starts[i] < cells[i].length();
        int padding = Math.max(0, widths[i] - Harmless.width(part));
        int before = alignsNumbers && headings.get(i).isNumber() ? padding : 0;
        line.append("| ").repeat(' ', before).append(part).repeat(' ', padding - before + 1);
      }
      out.append(line.append("|\n"));
    }
  }
}
