package io.teraleaf.client.source;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.source.CsvRecords.Fields;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How delimited text is cut into fields. */
record CsvDialect(Charset charset, char delimiter, char quote, int skippedLines) {
  /** Unicode keeps these two out of text. */
  private static final char NO_DELIMITER = '\ufffe';

  private static final char NO_QUOTE = '\uffff';
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
  private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=([^\"\\r\\n])\"?[\\r\\n]");
  private static final int SAMPLE_ROWS = 200;
  private static final int SAMPLE_CHARACTERS = 4 << 20;

  static CsvDialect of(Content content, Charset charset, String start, ReadOptions options)
      throws IOException {
    Matcher hint = EXCEL_HINT.matcher(start);
    boolean hinted = hint.lookingAt();
    int skipped = Math.max(Objects.requireNonNullElse(options.skip, 0), hinted ? 1 : 0);
    CsvDialect oneColumn =
        new CsvDialect(charset, NO_DELIMITER, options.noQuotes ? NO_QUOTE : '"', skipped);
    if (options.delimiter != null) {
      return oneColumn.with(named(options.delimiter));
    }
    if (options.format == ReadOptions.Format.TSV) {
      return oneColumn.with('\t');
    }
    return hinted ? oneColumn.with(hint.group(1).charAt(0)) : oneColumn.bestFor(content);
  }

  private static char named(String name) {
    return switch (name) {
      case "tab", "\\t" -> '\t';
      case "none" -> NO_DELIMITER;
      default -> {
        if (name.length() != 1 || "\"\r\n\uffff".contains(name)) {
          throw new Refusal("--delimiter takes tab, none, or one character other than a quote");
        }
        yield name.charAt(0);
      }
    };
  }

  private CsvDialect with(char other) {
    return new CsvDialect(charset, other, quote, skippedLines);
  }

  /** The delimiter that gives the most rows one width. */
  private CsvDialect bestFor(Content content) throws IOException {
    CsvDialect best = this;
    CsvDialect rival = null;
    long bestRows = 0;
    for (char candidate : DELIMITERS) {
      List<Fields> rows = with(candidate).rowsAtStart(content, true);
      int width = usualWidth(rows);
      long even = rows.stream().filter(row -> row.cells().size() == width).count();
      long fromFirst = rows.stream().dropWhile(row -> row.cells().size() != width).count();
      // In a single column, a few values may happen to have the character.
      boolean likely = fromFirst == rows.size() || (even > 1 && even * 2 > fromFirst);
      if (width > 1 && likely && even >= bestRows) {
        rival = even == bestRows ? best : null;
        best = with(candidate);
        bestRows = even;
      }
    }
    if (rival != null) {
      throw new IOException(
          "both %s and %s could separate its fields. Choose one with --delimiter"
              .formatted(rival.shownDelimiter(), best.shownDelimiter()));
    }
    return best;
  }

  private String shownDelimiter() {
    return delimiter == '\t' ? "tab" : "'" + delimiter + "'";
  }

  /** The most frequent width above 1, and of two the earlier; 1 if there is none. */
  static int usualWidth(List<Fields> rows) {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    rows.forEach(row -> counts.merge(row.cells().size(), 1, Integer::sum));
    counts.remove(1);
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  List<Fields> sample(Content content) throws IOException {
    return rowsAtStart(content, false);
  }

  private List<Fields> rowsAtStart(Content content, boolean onTrial) throws IOException {
    List<Fields> rows = new ArrayList<>();
    long characters = 0;
    try (CsvRecords records = new CsvRecords(content.open(), this)) {
      while (rows.size() < SAMPLE_ROWS && characters < SAMPLE_CHARACTERS) {
        Fields row = records.next();
        if (row == null) {
          break;
        }
        rows.add(row);
        characters += row.cells().stream().mapToLong(cell -> cell.text().length()).sum();
      }
    } catch (CsvRecords.Malformed failure) {
      if (!onTrial) {
        throw failure;
      }
    }
    return rows;
  }
}
