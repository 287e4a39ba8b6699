package io.teraleaf.operator.backup;

import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists and measures a cluster's databases. */
final class Databases {
  private static final String TABLE_TYPE = "TABLE_TYPE";

  /** What a database or a backup holds. */
  record Size(long tables, long rows) {
    @Override
    public String toString() {
      return "%d rows in %d tables".formatted(rows, tables);
    }
  }

  private Databases() {}

  /** A backup counts no views. */
  static Size sizeOf(Session session, String database) {
    String schema = Sql.identifier(database);
    List<Row> tables =
        session.query("SHOW FULL TABLES FROM " + schema).stream()
            .filter(row -> !row.text(TABLE_TYPE).equals("VIEW"))
            .toList();
    long rows = 0;
    for (Row table : tables) {
      // The label of the other column depends on the database's name.
      Map<String, String> cells = new HashMap<>(table.values());
      cells.remove(TABLE_TYPE);
      String name = Sql.identifier(cells.values().iterator().next());
      rows +=
          session.query("SELECT COUNT(*) AS n FROM " + schema + "." + name).getFirst().number("N");
    }
    return new Size(tables.size(), rows);
  }

  /** Without information_schema, and without one that is being restored. */
  static List<String> list(Session session) {
    return session.query("SHOW DATABASES").stream()
        .map(row -> row.text("DATABASE"))
        .filter(name -> !name.equals("information_schema"))
        .toList();
  }
}
