package io.teraleaf.operator.backup;

import io.teraleaf.crds.backup.DatabaseBackup;
import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sql;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A backup as the node lists it. */
record Stored(DatabaseBackup backup, Databases.Size size, String comment) {
  /**
   * What a location holds, oldest first.
   *
   * @param unreadable the problems of the manifests that cannot be read, by id
   */
  record Listing(List<Stored> backups, NavigableMap<String, String> unreadable) {}

  static Listing list(Session session, String location) {
    Listing listing = new Listing(new ArrayList<>(), new TreeMap<>());
    for (Row row : session.query("SHOW BACKUPS FROM " + Sql.literal(location))) {
      row.optional("PROBLEM")
          .ifPresentOrElse(
              problem -> listing.unreadable().put(row.text("ID"), problem),
              () -> listing.backups().add(of(row, row.text("COMMENT"))));
    }
    return listing;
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
        new Databases.Size(row.number("TABLES"), row.number("ROWS")),
        comment);
  }
}
