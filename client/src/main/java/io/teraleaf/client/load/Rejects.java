package io.teraleaf.client.load;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.plan.TablePlan;
import io.teraleaf.client.source.Cell;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.source.Row;
import io.teraleaf.client.source.RowSource;
import io.teraleaf.client.value.CsvFields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The bad rows of an import. Without a file for them, the first ends it. Only their lines and
 * causes are kept; the rows themselves are read again at the end.
 */
final class Rejects {
  private final @Nullable Path target;
  private final int limit;
  private final Map<DataFile, SortedMap<Long, String>> causes = new LinkedHashMap<>();
  private int count;
  private boolean written;

  Rejects(@Nullable Path target, int limit) {
    if (target != null && Files.exists(target)) {
      throw new Refusal(
          "--rejects would overwrite %s. Remove it or name another".formatted(target));
    }
    this.target = target;
    this.limit = limit;
  }

  boolean isStrict() {
    return target == null;
  }

  synchronized void add(DataFile file, long line, String cause) {
    if (target == null) {
      throw TablePlan.badRow(file, line, cause);
    }
    if (++count > limit) {
      throw file.refusal(
          line,
          "%s. That makes more than %d bad rows, the limit of --max-rejects"
              .formatted(cause, limit));
    }
    causes.computeIfAbsent(file, _ -> new TreeMap<>()).put(line, cause);
  }

  synchronized int countOf(DataFile file) {
    return causes.containsKey(file) ? causes.get(file).size() : 0;
  }

  @Nullable Path file() {
    return target;
  }

  /** Makes the file, if there are bad rows. */
  synchronized void write() {
    if (target == null || count == 0) {
      return;
    }
    try (Writer text = Files.newBufferedWriter(target, StandardOpenOption.CREATE_NEW);
        CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
      written = true;
      csv.writeRecord("file", "line", "cause", "row");
      for (var entry : causes.entrySet()) {
        copyRows(entry.getKey(), entry.getValue(), csv);
      }
    } catch (IOException failure) {
      throw Refusal.of("write", target, failure);
    } catch (UncheckedIOException failure) {
      throw Refusal.of("write", target, Objects.requireNonNull(failure.getCause()));
    }
  }

  private static void copyRows(DataFile file, SortedMap<Long, String> bad, CsvWriter csv) {
    try (RowSource source = file.open()) {
      for (Row row = source.next();
          row != null && row.line() <= bad.lastKey();
          row = source.next()) {
        String cause = bad.get(row.line());
        if (cause != null) {
          csv.writeRecord(file.name(), String.valueOf(row.line()), cause, asCsv(row));
        }
      }
    } catch (IOException failure) {
      throw file.unreadable(failure);
    }
  }

  private static String asCsv(Row row) {
    StringJoiner line = new StringJoiner(",");
    for (Cell cell : row.cells()) {
      String text = cell == null ? "" : cell.text();
      if (cell != null && cell.form() == Cell.Form.BYTES) {
        text = CsvFields.ofBytes(text.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1));
      } else if (cell != null && cell.form() != Cell.Form.NUMBER) {
        boolean plain = cell.form() == Cell.Form.BARE && text.indexOf(',') < 0;
        text = plain ? text : CsvFields.ofText(text);
      }
      line.add(text);
    }
    return line.toString();
  }

  /** After a failure there is nothing that the rows were set aside from. */
  synchronized void discard() {
    if (written && target != null) {
      try {
        Files.deleteIfExists(target);
      } catch (IOException failure) {
        throw Refusal.of("remove", target, failure);
      }
    }
  }
}
