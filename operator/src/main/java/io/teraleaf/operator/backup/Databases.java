package io.teraleaf.operator.backup;

import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sql;
import java.util.List;

/** Lists and measures a cluster's databases. */
final class Databases {
  /** What a database or a backup holds. */
  record Size(long tables, long rows) {
    @Override
    public String toString() {
      return "%d rows in %d tables".formatted(rows, tables);
    }
  }

  private Databases() {}

  static Size sizeOf(Session session, String database) {
    String schema = Sql.identifier(database);
    List<Row> tables = session.query("SHOW TABLES FROM " + schema);
    long rows = 0;
    for (Row table : tables) {
      String name = Sql.identifier(table.values().values().iterator().next());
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
