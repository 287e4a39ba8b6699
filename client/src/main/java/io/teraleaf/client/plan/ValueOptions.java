package io.teraleaf.client.plan;

import io.teraleaf.client.source.Cell;
import io.teraleaf.client.value.DateOrder;
import io.teraleaf.client.value.DecimalMark;
import io.teraleaf.client.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that settle what the fields mean, and which column takes them. */
public final class ValueOptions {
  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "point or comma. The other may group thousands.")
  @Nullable DecimalMark decimal;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy, mdy or ymd, for dates such as 01/02/2024.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description =
          "Means NULL, in place of NA, N/A, #N/A, NULL, null and \\N. May be repeated; '' leaves"
              + " only empty fields.")
  List<String> nulls = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "The SQL type of a new table's column. May be repeated.")
  Map<String, String> types = new LinkedHashMap<>();

  @Option(
      names = "--columns",
      paramLabel = "NAME",
      split = ",",
      description = "Names for the file's columns, in place of its own.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--ignore-column",
      paramLabel = "NAME",
      description = "Leaves this column of the file out. May be repeated.")
  List<String> ignored = new ArrayList<>();

  /** Whether a cell is NULL even in a column of text. */
  boolean isNull(Cell cell) {
    String text = cell.text();
    return cell.form() == Cell.Form.BARE
        && (nulls.isEmpty()
            ? text.length() <= 4 && Words.NULLS.contains(text)
            : text.isEmpty() || nulls.contains(text));
  }

  /** Whether it stays NULL in a column that takes none, where NA or nothing would be text. */
  boolean isOnlyNull(Cell cell) {
    return !cell.text().isEmpty() && (cell.text().equals("\\N") || nulls.contains(cell.text()));
  }

  /** Whether it is NULL in a column of numbers or dates. */
  boolean isNoNumber(Cell cell) {
    return cell.form() != Cell.Form.NUMBER
        && (Words.isNoNumber(cell.text()) || nulls.contains(cell.text()));
  }
}
