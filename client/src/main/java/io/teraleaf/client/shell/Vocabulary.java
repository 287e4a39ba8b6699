package io.teraleaf.client.shell;

import io.teraleaf.client.connection.Refusal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The words and names that the server knows, each list fetched when it is first wanted. */
final class Vocabulary {
  private static final int MAX_NAMES = 100_000;

  /** Runs a query, as {@link Session#lookUp} does. */
  interface Source {
    List<List<String>> lookUp(String sql, String... arguments) throws SQLException;
  }

  private final Source source;
  private final Map<List<String>, List<List<String>>> known = new HashMap<>();

  Vocabulary(Source source) {
    this.source = source;
  }

  /** Any statement may have changed the names. */
  void forget() {
    known.clear();
  }

  List<String> keywords() {
    return keywordRows().map(List::getFirst).toList();
  }

  boolean isReserved(String name) {
    return keywordRows()
        .anyMatch(row -> row.get(1).equals("1") && row.get(0).equalsIgnoreCase(name));
  }

  private Stream<List<String>> keywordRows() {
    return rows("WORD, RESERVED", "KEYWORDS");
  }

  List<String> functions() {
    return rows("`FUNCTION`", "SQL_FUNCTIONS").map(List::getFirst).toList();
  }

  List<String> databases() {
    return rows("SCHEMA_NAME", "SCHEMATA").map(List::getFirst).toList();
  }

  List<String> tables(String database) {
    return columnRows(database).map(List::getFirst).distinct().toList();
  }

  List<String> columns(String database, Predicate<String> ofTable) {
    return columnRows(database).filter(row -> ofTable.test(row.get(0))).map(List::getLast).toList();
  }

  private Stream<List<String>> columnRows(String database) {
    return rows("TABLE_NAME, COLUMN_NAME", "COLUMNS WHERE TABLE_SCHEMA = ?", database);
  }

  private Stream<List<String>> rows(String columns, String from, String... arguments) {
    String sql =
        "SELECT %s FROM information_schema.%s LIMIT %d".formatted(columns, from, MAX_NAMES);
    return known
        .computeIfAbsent(List.of(sql, String.join(",", arguments)), _ -> fetch(sql, arguments))
        .stream();
  }

  private List<List<String>> fetch(String sql, String... arguments) {
    try {
      return source.lookUp(sql, arguments);
    } catch (SQLException | Refusal _) {
      // Typing goes on without them, and the next statement tells if the server is gone.
      return List.of();
    }
  }
}
