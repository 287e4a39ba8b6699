package io.teraleaf.client.source;

import io.teraleaf.client.source.CsvRecords.Fields;
import io.teraleaf.client.value.Numeral;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data rows of delimited text. */
final class CsvSource implements RowSource {

  private final CsvRecords records;
  private final CsvLayout layout;
  private final @Nullable Integer footer;
  private final Deque<Fields> ahead = new ArrayDeque<>();
  private boolean ended;

  CsvSource(CsvRecords records, CsvLayout layout, @Nullable Integer footer) {
    this.records = records;
    this.layout = layout;
    this.footer = footer;
  }

  @Override
  public List<String> names() {
    return layout.names();
  }

  @Override
  public @Nullable Row next() throws IOException {
    int leftOut = footer == null ? 0 : footer;
    while (!ended && ahead.size() < leftOut + 2) {
      Fields record = records.next();
      if (record == null) {
        ended = true;
      } else if (record.line() > layout.headerLine()) {
        ahead.add(record);
      }
    }
    if (ahead.size() <= leftOut) {
      return null;
    }
    Fields record = ahead.remove();
    return new Row(
        record.line(),
        Collections.<@Nullable Cell>unmodifiableList(record.cells()),
        faultOf(record, footer == null && ahead.isEmpty()));
  }

  private @Nullable String faultOf(Fields record, boolean last) {
    List<String> names = layout.names();
    int fields = record.cells().size();
    if (fields < names.size() || record.extent() > names.size()) {
      return "the row has %d field%s, and there are %d columns%s"
          .formatted(
              fields,
              fields == 1 ? "" : "s",
              names.size(),
              last && fields < names.size() ? ". --footer 1 leaves the last row out" : "");
    }
    if (record.line() == layout.unitsLine()) {
      return "the row looks like units or more of the header. If it is data, add --header";
    }
    if (layout.watchesForHeader()
        && record.cells().getFirst().text().equals(names.getFirst())
        && record.texts().subList(0, names.size()).equals(names)) {
      return "the row repeats the header. If it is data, add --header";
    }
    return last && isTotals(record)
        ? "the last row looks like totals. Leave it out with --footer 1, or keep it with --footer 0"
        : null;
  }

  private static boolean isTotals(Fields record) {
    List<Cell> filled = record.cells().stream().filter(cell -> !cell.isBlank()).toList();
    return filled.size() > 1
        && Words.isTotal(filled.getFirst().text())
        && (filled.getFirst().form() == Cell.Form.BARE
            || filled.stream().noneMatch(cell -> cell.form() == Cell.Form.BARE))
        && filled.stream().anyMatch(cell -> Numeral.isNumber(cell.text()));
  }

  @Override
  public double progress() {
    return records.progress();
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
