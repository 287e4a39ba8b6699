package io.teraleaf.operator.maintenance;

import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the database says of a table and of the leaves.
 *
 * @param columnTypes by name
 * @param leaves in the order in which they take their turns
 * @param healthy whether each partition has all its copies in sync, and none is moving
 */
record TableFacts(
    Map<String, String> columnTypes, List<Index> indexes, List<Leaf> leaves, boolean healthy) {
  /**
   * A key of the table.
   *
   * @param condition empty for an index of all rows
   * @param timeZone with {@code dateOrder}, the settings under which the condition was written
   * @param comment as SHOW INDEXES has it
   * @param rowsPending by the address of each leaf that can tell
   * @param buildingOn the addresses of the leaves that are at work on it
   */
  record Index(
      String name,
      boolean unique,
      String condition,
      String timeZone,
      String dateOrder,
      String comment,
      Map<String, Long> rowsPending,
      Set<String> buildingOn) {
    boolean isDeferred() {
      return comment.equals("deferred");
    }

    /** Whether another statement is creating, altering or dropping it. */
    boolean isChanging() {
      return !comment.isEmpty() && !isDeferred();
    }
  }

  record Leaf(String address, boolean online) {
    /** Its pod's, with which its host name starts. */
    String name() {
      return address.replaceFirst("^([a-z][^.:]*)[.:].*", "$1");
    }
  }

  /** Fails with error 1049 or 1146 if the database or the table is not there. */
  static TableFacts read(Session session, String database, String table) {
    session.execute("USE " + Sql.identifier(database));
    Map<String, String> types = columnTypes(session, table);
    List<Row> keys = keys(session, table);
    List<Row> coverage =
        session
            .query(
                "SELECT * FROM information_schema.INDEX_COVERAGE WHERE TABLE_SCHEMA = DATABASE()")
            .stream()
            .filter(row ->
                row.text("TABLE_SCHEMA").equals(database) && row.text("TABLE_NAME").equals(table))
            .toList();
    List<Leaf> leaves =
        session
            .query(
                "SELECT HOST, PORT, STATE FROM information_schema.LEAVES ORDER BY LENGTH(HOST), HOST, PORT")
            .stream()
            .map(row ->
                new Leaf(
                    row.text("HOST") + ":" + row.text("PORT"), row.text("STATE").equals("online")))
            .toList();
    boolean healthy =
        session
            .query(
                "SELECT * FROM information_schema.DATABASE_REDUNDANCY WHERE DATABASE_NAME = DATABASE()")
            .stream()
            .allMatch(row -> row.number("HEALTHY") == row.number("PARTITIONS"));
    return new TableFacts(
        types, keys.stream().map(key -> index(key, coverage)).toList(), leaves, healthy);
  }

  /** Only columns and indexes. INDEX_COVERAGE has every leaf count the rows of every index. */
  static TableFacts readDefinition(Session session, String database, String table) {
    session.execute("USE " + Sql.identifier(database));
    return new TableFacts(
        columnTypes(session, table),
        keys(session, table).stream().map(key -> index(key, List.of())).toList(),
        List.of(),
        false);
  }

  private static Map<String, String> columnTypes(Session session, String table) {
    Map<String, String> types = new LinkedHashMap<>();
    session
        .query("SHOW COLUMNS FROM " + Sql.identifier(table))
        .forEach(row -> types.put(row.text("FIELD"), row.text("TYPE")));
    return types;
  }

  private static List<Row> keys(Session session, String table) {
    return session.query("SHOW INDEXES FROM " + Sql.identifier(table)).stream()
        .filter(key -> key.number("SEQ_IN_INDEX") == 1)
        .toList();
  }

  private static Index index(Row key, List<Row> coverage) {
    String name = key.text("KEY_NAME");
    List<Row> own = coverage.stream().filter(row -> row.text("INDEX_NAME").equals(name)).toList();
    Optional<Row> any = own.stream().findFirst();
    return new Index(
        name,
        !key.flag("NON_UNIQUE"),
        key.text("CONDITION"),
        any.flatMap(row -> row.optional("TIME_ZONE")).orElse("SYSTEM"),
        any.flatMap(row -> row.optional("DATE_ORDER")).orElse("NONE"),
        key.text("COMMENT"),
        own.stream()
            .filter(row -> row.optional("ROWS_PENDING").isPresent())
            .collect(
                Collectors.toMap(
                    row -> row.text("LEAF"), row -> row.number("ROWS_PENDING"), Long::sum)),
        own.stream()
            .filter(row -> row.text("STATE").equals("building"))
            .map(row -> row.text("LEAF"))
            .collect(Collectors.toSet()));
  }

  Optional<Index> index(String name) {
    return indexes.stream().filter(index -> index.name().equalsIgnoreCase(name)).findFirst();
  }

  Optional<String> typeOf(String column) {
    return columnTypes.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(column))
        .map(entry -> entry.getValue().replaceFirst("\\(.*", "").toUpperCase(Locale.ROOT))
        .findFirst();
  }
}
