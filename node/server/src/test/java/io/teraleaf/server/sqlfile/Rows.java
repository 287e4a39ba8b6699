package io.teraleaf.server.sqlfile;

import com.mysql.cj.jdbc.result.ResultSetMetaData;
import com.mysql.cj.result.Field;
import io.teraleaf.core.convert.Utf8;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Result rows as lines of a SQL file, and their comparison with the expected lines. */
final class Rows {
  private Rows() {}

  /** The bytes that the server sent, untouched by the driver's ideas of dates and numbers. */
  static List<String> read(ResultSet result, boolean binary) throws SQLException {
    List<String> rows = new ArrayList<>();
    Field[] fields = result.getMetaData().unwrap(ResultSetMetaData.class).getFields();
    while (result.next()) {
      List<String> cells = new ArrayList<>();
      for (int column = 0; column < fields.length; column++) {
        byte[] cell = result.getBytes(column + 1);
        cells.add(show(binary && cell != null ? BinaryCells.asText(fields[column], cell) : cell));
      }
      rows.add(String.join(" | ", cells));
    }
    return rows;
  }

  private static String show(byte @Nullable [] cell) {
    if (cell == null) {
      return "NULL";
    }
    if (cell.length == 0) {
      return "(empty)";
    }
    String text = Utf8.excerpt(cell, 0, cell.length, Integer.MAX_VALUE);
    return text.equals("NULL") ? "'NULL'" : text.replaceAll(" $", "\\\\x20");
  }

  static boolean satisfy(List<String> rows, Step.Select select) {
    List<String> expected = select.expected();
    return switch (select.check()) {
      case IN_ORDER -> rows.equals(expected);
      case ANY_ORDER -> rows.stream().sorted().toList().equals(expected.stream().sorted().toList());
      case PATTERNS -> match(rows, expected);
    };
  }

  private static boolean match(List<String> rows, List<String> patterns) {
    int row = 0;
    for (String pattern : patterns) {
      if (pattern.startsWith("!")) {
        if (rows.stream().anyMatch(Pattern.compile(pattern.substring(1)).asPredicate())) {
          return false;
        }
        continue;
      }
      Predicate<String> found = Pattern.compile(pattern).asPredicate();
      while (row < rows.size() && !found.test(rows.get(row))) {
        row++;
      }
      if (row == rows.size()) {
        return false;
      }
    }
    return true;
  }
}
