package io.teraleaf.client.source;

import io.teraleaf.client.source.CsvRecords.Fields;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Where the table is in delimited text.
 *
 * @param headerLine rows down to this line are no data; 0 without a header
 * @param unitsLine a row below the header that is no data either; 0 if there is none
 * @param watchesForHeader whether a row that repeats the header cannot be data
 */
record CsvLayout(List<String> names, long headerLine, long unitsLine, boolean watchesForHeader) {
  private static final int MAX_ROWS_ABOVE = 50;
  private static final int TITLE_WORDS = 3;
  private static final String ONE_COLUMN = ". If there is one column, add --delimiter none";

  static CsvLayout of(
      List<Fields> rows, ReadOptions options, Predicate<String> isKnown, Consumer<String> notes)
      throws IOException {
    if (rows.isEmpty()) {
      throw new IOException("it has no rows");
    }
    if (!options.hasHeader()) {
      return new CsvLayout(Collections.nCopies(rows.getFirst().cells().size(), ""), 0, 0, false);
    }
    int index = options.skip != null ? 0 : findHeader(rows, isKnown);
    Fields header = rows.get(index);
    List<Fields> below =
        rows.stream().skip(index + 1L).filter(row -> !row.texts().equals(header.texts())).toList();
    boolean known = namesColumns(header, isKnown);
    boolean told = options.header != null;
    if (!known && !told && hasValues(header)) {
      throw new IOException(
          ("line %d, %s, looks like data and not like the columns' names. Add --no-header if it is"
                  + " data, --header if it has the names, or --skip N for lines above the header%s")
              .formatted(header.line(), shown(header), index == 1 ? ONE_COLUMN : ""));
    }
    long unitsLine = told ? 0 : unitsLine(below);
    boolean standsOut =
        textOverValues(header, below.subList(unitsLine > 0 ? 1 : 0, below.size())) > 0;
    if (index > 0) {
      if (!known && !standsOut && !areTitles(rows.subList(0, index), header)) {
        throw twoHeaders(rows.getFirst(), header, ONE_COLUMN);
      }
      notes.accept(
          "the header is line %d, and what is above it is left out. --skip chooses another"
              .formatted(header.line()));
    } else if (!known && options.skip == null && mayBeTitleOfOneColumn(rows)) {
      throw twoHeaders(header, rows.get(1), "");
    }
    int width = header.cells().size();
    int used = below.stream().mapToInt(Fields::extent).filter(n -> n <= width).max().orElse(0);
    List<String> names = header.texts().subList(0, Math.max(Math.max(header.extent(), used), 1));
    return new CsvLayout(names, header.line(), unitsLine, standsOut && !told);
  }

  /** The first row that has a name for each column that is in use, or else for most of them. */
  private static int findHeader(List<Fields> rows, Predicate<String> isKnown) {
    int width = CsvDialect.usualWidth(rows);
    int used =
        rows.stream()
            .filter(row -> row.cells().size() == width)
            .mapToInt(Fields::filled)
            .max()
            .orElse(1);
    int mostlyFilled = -1;
    for (int i = 0; i < Math.min(rows.size(), MAX_ROWS_ABOVE); i++) {
      Fields row = rows.get(i);
      // Data frames leave the name of their index empty.
      int filled = row.filled() + (row.cells().getFirst().isBlank() ? 1 : 0);
      if (mostlyFilled < 0 && filled * 2 > used) {
        mostlyFilled = i;
      }
      if (filled * 2 > used && namesColumns(row, isKnown)) {
        return i;
      }
      if (filled >= used) {
        return hasValues(row) ? mostlyFilled : i;
      }
    }
    return 0;
  }

  private static boolean mayBeTitleOfOneColumn(List<Fields> rows) {
    return rows.size() > 2
        && rows.getFirst().cells().size() == 1
        && rows.get(1).afterGap()
        && !rows.get(2).afterGap()
        && !hasValues(rows.get(1));
  }

  private static IOException twoHeaders(Fields upper, Fields lower, String advice) {
    return new IOException(
        "the header could be line %d, %s, or line %d, %s. Choose with --skip %d or --skip %d%s"
            .formatted(
                upper.line(),
                shown(upper),
                lower.line(),
                shown(lower),
                upper.line() - 1,
                lower.line() - 1,
                advice));
  }

  private static boolean namesColumns(Fields row, Predicate<String> isKnown) {
    return row.texts().stream().filter(text -> !text.isEmpty()).allMatch(isKnown);
  }

  private static boolean hasValues(Fields row) {
    return row.texts().stream().anyMatch(Words::isNumberOrDate);
  }

  private static boolean areTitles(List<Fields> above, Fields header) {
    if (header.afterGap()) {
      return above.stream().allMatch(row -> row.filled() <= 2);
    }
    // One short line could as well be the header of a single column whose values have commas.
    return above.stream().allMatch(row -> row.filled() == 1)
        && (above.getFirst().cells().size() > 1
            || above.getFirst().texts().getFirst().split(" ", -1).length >= TITLE_WORDS);
  }

  private static long unitsLine(List<Fields> rows) {
    if (rows.size() < 3 || hasValues(rows.getFirst())) {
      return 0;
    }
    Fields first = rows.getFirst();
    int labels = textOverValues(first, rows.subList(1, rows.size()));
    boolean bare = first.cells().stream().allMatch(cell -> cell.form() == Cell.Form.BARE);
    boolean quoted = rows.get(1).cells().stream().allMatch(cell -> cell.form() != Cell.Form.BARE);
    return labels > 0 && (bare || quoted) && (labels > 1 || labels == first.filled())
        ? first.line()
        : 0;
  }

  /** In how many columns the row has a word, while those below have only numbers or dates. */
  private static int textOverValues(Fields row, List<Fields> below) {
    boolean quotesAll = row.cells().stream().allMatch(cell -> cell.form() != Cell.Form.BARE);
    int count = 0;
    for (int i = 0; i < row.cells().size(); i++) {
      int column = i;
      String top = row.cells().get(column).text();
      List<Cell> values =
          below.stream()
              .filter(other -> other.cells().size() > column)
              .map(other -> other.cells().get(column))
              .filter(cell -> !Words.isNoNumber(cell.text()))
              .toList();
      if (!Words.isNoNumber(top)
          && values.stream().anyMatch(cell -> quotesAll || cell.form() == Cell.Form.BARE)
          && values.stream().allMatch(cell -> Words.isNumberOrDate(cell.text()))) {
        count++;
      }
    }
    return count;
  }

  private static String shown(Fields row) {
    return Words.shown(String.join(", ", row.texts()));
  }
}
