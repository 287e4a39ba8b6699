package io.teraleaf.server.information;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.session.SystemTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A system table as one user may see it. The names of its columns tell what each row is about, so a
 * new table is covered as it is. One whose rows are about no database is about the cluster, unless
 * it is listed here as open.
 */
final class VisibleRows implements SystemTable {
  /** These are the same for all, or are made for the user who asks. */
  private static final Set<String> OPEN =
      Set.of(
          "CHARACTER_SETS",
          "CHECK_CONSTRAINTS",
          "CLUSTER_PROCESSLIST",
          "COLLATIONS",
          "COLLATION_CHARACTER_SET_APPLICABILITY",
          "ENGINES",
          "KEYWORDS",
          "PLUGINS",
          "PROCESSLIST",
          "SCHEMA_PRIVILEGES",
          "SLOW_STATEMENTS",
          "SQL_FUNCTIONS",
          "STATEMENT_SHAPES",
          "TABLE_PRIVILEGES",
          "USER_ATTRIBUTES",
          "USER_PRIVILEGES");

  /** Those who may see the cluster may see all rows of these, which hold no values of tables. */
  private static final Set<String> OPERATIONAL =
      Set.of(
          PARTITIONS,
          "COLUMN_STORAGE",
          "DATABASE_REDUNDANCY",
          "INDEX_COVERAGE",
          "TABLE_STATISTICS",
          "TABLE_STORAGE");

  private final SystemTable table;
  private final User user;
  private final Catalog catalog;

  private VisibleRows(SystemTable table, User user, Catalog catalog) {
    this.table = table;
    this.user = user;
    this.catalog = catalog;
  }

  static SystemTable of(SystemTable table, User user, Catalog catalog) {
    return user.isRoot() ? table : new VisibleRows(table, user, catalog);
  }

  @Override
  public TableSchema schema() {
    return table.schema();
  }

  @Override
  public SystemTable about(@Nullable String database, @Nullable String name) {
    return new VisibleRows(table.about(database, name), user, catalog);
  }

  @Override
  public List<List<Value>> rows() {
    TableSchema schema = schema();
    if (OPEN.contains(schema.name())
        || (OPERATIONAL.contains(schema.name()) && user.seesCluster())) {
      return table.rows();
    }
    int ofProcedure = find(schema, "ROUTINE_SCHEMA", "SPECIFIC_SCHEMA");
    if (ofProcedure >= 0) {
      return ofProcedures(
          ofProcedure, find(schema, "SPECIFIC_NAME"), find(schema, "ROUTINE_DEFINITION"));
    }
    int database =
        find(
            schema,
            "TABLE_SCHEMA",
            "CONSTRAINT_SCHEMA",
            "TRIGGER_SCHEMA",
            "EVENT_SCHEMA",
            "DATABASE_NAME",
            "SCHEMA_NAME");
    if (database < 0) {
      user.require(Need.global(Privilege.PROCESS, Privilege.CLUSTER_ADMIN));
      return table.rows();
    }
    if (schema.name().equals("SCHEMATA")) {
      return table.rows().stream()
          .filter(row ->
              SystemTable.isDatabase(text(row, database)) || user.seesDatabase(text(row, database)))
          .toList();
    }
    return ofTables(
        database,
        find(schema, "TABLE_NAME"),
        find(schema, "MIN_VALUE") >= 0,
        find(schema, "VIEW_DEFINITION"));
  }

  /** A row that names no table needs a privilege on all tables of its database. */
  private List<List<Value>> ofTables(int database, int name, boolean holdsValues, int query) {
    Map<Level, Boolean> visible = new HashMap<>();
    List<List<Value>> rows = new ArrayList<>();
    for (List<Value> row : table.rows()) {
      Level subject = Level.ofTable(text(row, database), name < 0 ? "" : text(row, name));
      if (visible.computeIfAbsent(subject, _ -> isVisible(subject, holdsValues))) {
        boolean whole =
            query < 0
                || catalog
                    .objects(subject.database())
                    .view(subject.name())
                    .filter(user::seesQueryOf)
                    .isPresent();
        rows.add(whole ? row : with(row, query, Value.of("")));
      }
    }
    return rows;
  }

  private boolean isVisible(Level subject, boolean holdsValues) {
    return SystemTable.isDatabase(subject.database())
        || user.has(holdsValues ? Need.of(Privilege.SELECT, subject) : Need.anyOn(subject));
  }

  private List<List<Value>> ofProcedures(int database, int name, int body) {
    int kind = find(table.schema(), "ROUTINE_TYPE");
    return table.rows().stream()
        .flatMap(row ->
            catalog
                .objects(text(row, database))
                .procedure(
                    ProcedureSchema.filingName(text(row, name), text(row, kind).equals("FUNCTION")))
                .filter(user::sees)
                .map(procedure ->
                    body < 0 || user.seesBodyOf(procedure) ? row : with(row, body, Value.NULL))
                .stream())
        .toList();
  }

  /** The first of the columns that the table has, or -1. */
  private static int find(TableSchema schema, String... columns) {
    return Arrays.stream(columns)
        .flatMapToInt(column -> schema.indexOf(column).stream())
        .findFirst()
        .orElse(-1);
  }

  private static String text(List<Value> row, int column) {
    return row.get(column).isNull()
        ? ""
        : ValueText.of(SqlType.varchar(TableSchema.MAX_NAME_LENGTH), row.get(column));
  }

  private static List<Value> with(List<Value> row, int column, Value value) {
    List<Value> changed = new ArrayList<>(row);
    changed.set(column, value);
    return changed;
  }
}
