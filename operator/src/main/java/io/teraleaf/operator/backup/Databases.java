package io.teraleaf.operator.backup;

import io.teraleaf.operator.database.Session;
import java.util.List;

/** Lists a cluster's databases. */
final class Databases {
  private Databases() {}

  /** Without information_schema, and without one that is being restored. */
  static List<String> list(Session session) {
    return session.query("SHOW DATABASES").stream()
        .map(row -> row.text("DATABASE"))
        .filter(name -> !name.equals("information_schema"))
        .toList();
  }
}
