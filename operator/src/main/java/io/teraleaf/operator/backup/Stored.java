package io.teraleaf.operator.backup;

import io.teraleaf.crds.backup.DatabaseBackup;
import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sql;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** A backup as the node lists it. */
record Stored(DatabaseBackup backup, String comment) {
  /** Oldest first, without those whose manifests cannot be read. */
  static List<Stored> list(Session session, String location) {
    return session.query("SHOW BACKUPS FROM " + Sql.literal(location)).stream()
        .filter(row -> row.optional("PROBLEM").isEmpty())
        .map(row -> of(row, row.text("COMMENT")))
        .toList();
  }

  static Stored of(Row row, String comment) {
    Instant time =
        LocalDateTime.parse(row.text("SNAPSHOT_TIME").replace(' ', 'T')).toInstant(ZoneOffset.UTC);
    return new Stored(
        new DatabaseBackup(
            row.text("DATABASE"),
            row.text("ID"),
            time.toString(),
            row.number("ROWS"),
            row.number("BYTES")),
        comment);
  }
}
