package io.teraleaf.e2e.bench.tpch;

import io.teraleaf.e2e.jdbc.Sql;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One of the 22 queries. Both engines get the library's text, with its {@code decimal '0.06'} as
 * {@code 0.06}.
 *
 * @param setUp statements that come before it, such as the view of query 15
 */
record TpchQuery(int number, List<String> setUp, String text) {
  static final int COUNT = 22;
  private static final Pattern FINAL_ORDER =
      Pattern.compile("(?is)ORDER BY\\s+([^()]*?)\\s*(LIMIT\\s+\\d+)?$");

  static TpchQuery read(int number) throws IOException {
    try (InputStream file = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      if (file == null) {
        throw new IOException("TPC-H has no query " + number);
      }
      String all =
          new String(file.readAllBytes(), StandardCharsets.UTF_8)
              .replaceAll("--.*", "")
              .replaceAll("(?i)decimal '([0-9.]+)'", "$1");
      List<String> statements =
          Stream.of(all.split(";", -1)).map(String::strip).filter(text -> !text.isEmpty()).toList();
      return new TpchQuery(
          number, statements.subList(0, statements.size() - 1), statements.getLast());
    }
  }

  void setUp(Connection connection) throws SQLException {
    Sql.execute(connection, setUp.toArray(String[]::new));
  }

  /** The positions of the result's columns by which it is ordered. */
  List<Integer> orderColumns(Connection connection) throws SQLException {
    Matcher order = FINAL_ORDER.matcher(text);
    List<Integer> columns = new ArrayList<>();
    if (order.find()) {
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(text)) {
        for (String key : order.group(1).split(",", -1)) {
          columns.add(result.findColumn(key.strip().split("\\s+", 2)[0]) - 1);
        }
      }
    }
    return columns;
  }
}
