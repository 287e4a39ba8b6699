package io.teraleaf.e2e.differential;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/**
 * A query with one right answer.
 *
 * @param ordered whether its ORDER BY fixes the order of all rows
 * @param verbatim whether values must be spelled alike, rather than just be equal
 */
record Query(String sql, List<Kind> kinds, boolean ordered, boolean verbatim) {
  /** A line for each row, in a form that is the same for every right answer. */
  List<String> answer(Connection connection) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result = statement.executeQuery(sql)) {
        while (result.next()) {
          StringJoiner row = new StringJoiner(" | ");
          for (int i = 0; i < kinds.size(); i++) {
            row.add(spell(kinds.get(i), result.getBytes(i + 1)));
          }
          rows.add(row.toString());
        }
      }
    }
    if (!ordered) {
      Collections.sort(rows);
    }
    return rows;
  }

  private String spell(Kind kind, byte[] value) {
    if (value == null) {
      return "<null>";
    }
    return verbatim ? kind.verbatim(value) : kind.canonical(value);
  }
}
