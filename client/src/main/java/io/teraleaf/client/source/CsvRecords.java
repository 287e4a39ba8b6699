package io.teraleaf.client.source;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of delimited text, whatever their widths, without those that have no text. */
final class CsvRecords implements Closeable {
  /**
   * A record.
   *
   * @param afterGap whether a blank line or row is above it
   */
  record Fields(long line, List<Cell> cells, boolean afterGap) {
    int filled() {
      return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    /** The width without the empty fields at the end. */
    int extent() {
      int extent = cells.size();
      while (extent > 0 && cells.get(extent - 1).isBlank()) {
        extent--;
      }
      return extent;
    }

    List<String> texts() {
      return cells.stream().map(Cell::text).toList();
    }
  }

  private final Content.Pass bytes;
  private final Collector collector;
  private final Iterator<Fields> records;

  CsvRecords(Content.Pass bytes, CsvDialect dialect) throws IOException {
    this.bytes = bytes;
    collector = new Collector(dialect.skippedLines());
    BufferedReader text = bytes.text(dialect.charset());
    skipLines(text, dialect.skippedLines());
    records =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter())
            .quoteCharacter(dialect.quote())
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .trimWhitespacesAroundQuotes(true)
            .maxBufferSize(RowSource.MAX_ROW_CHARACTERS)
            .build(collector, text)
            .iterator();
  }

  /** Quotes mean nothing in these lines. */
  private static void skipLines(BufferedReader text, int count) throws IOException {
    for (int skipped = 0; skipped < count; ) {
      int next = text.read();
      if (next < 0) {
        return;
      }
      if (next == '\r') {
        text.mark(1);
        if (text.read() != '\n') {
          text.reset();
        }
      }
      skipped += next == '\r' || next == '\n' ? 1 : 0;
    }
  }

  @Nullable Fields next() throws IOException {
    try {
      while (records.hasNext()) {
        Fields record = records.next();
        if (!record.cells().isEmpty()) {
          return record;
        }
      }
      return null;
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    } catch (CsvParseException failure) {
      throw new Malformed(collector.line, failure);
    }
  }

  double progress() {
    return bytes.progress();
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  /** Where the next row starts is unknown after this, so it cannot be set aside. */
  static final class Malformed extends IOException {
    private Malformed(long line, CsvParseException failure) {
      super(
          ("the row at line %d has a quote that is not closed just before a delimiter, or is over"
                  + " %d fields or %d MiB. A quote within quotes must be doubled; if quotes are"
                  + " plain text, add --no-quotes")
              .formatted(line, RowSource.MAX_COLUMNS, RowSource.MAX_ROW_CHARACTERS >> 20),
          failure);
    }
  }

  private static final class Collector extends CsvCallbackHandler<Fields> {
    private static final Cell EMPTY = new Cell("", Cell.Form.BARE);

    private final int skippedLines;
    private final List<Cell> cells = new ArrayList<>();
    private long line;
    private long characters;
    private boolean blank;
    private boolean afterGap;

    Collector(int skippedLines) {
      this.skippedLines = skippedLines;
    }

    @Override
    protected void beginRecord(long startingLine) {
      line = skippedLines + startingLine;
      cells.clear();
      characters = 0;
      blank = true;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      characters += length;
      if (cells.size() > RowSource.MAX_COLUMNS || characters > RowSource.MAX_ROW_CHARACTERS) {
        throw new CsvParseException("The row is too large");
      }
      int start = offset;
      int end = offset + length;
      while (!quoted && start < end && isSpace(buffer[start])) {
        start++;
      }
      while (!quoted && start < end && isSpace(buffer[end - 1])) {
        end--;
      }
      if (quoted || start < end) {
        blank = false;
        String text = new String(buffer, start, end - start);
        cells.add(new Cell(text, quoted ? Cell.Form.QUOTED : Cell.Form.BARE));
      } else {
        cells.add(EMPTY);
      }
    }

    private static boolean isSpace(char character) {
      return character == ' ' || character == '\t' || character == '\u00a0';
    }

    @Override
    protected Fields buildRecord() {
      Fields record = new Fields(line, blank ? List.of() : new ArrayList<>(cells), afterGap);
      afterGap = blank;
      return record;
    }

    @Override
    protected void setEmpty() {}

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
      throw new IllegalStateException("No character starts a comment");
    }

    @Override
    protected de.siegmar.fastcsv.reader.RecordType getRecordType() {
      return de.siegmar.fastcsv.reader.RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return cells.size();
    }
  }
}
