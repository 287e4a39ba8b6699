package io.teraleaf.operator.backup;

import static io.teraleaf.operator.run.FakeSession.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.run.FakeSession;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cluster's databases and one location, as the statements on backups show them. */
final class FakeStore {
  private static final Pattern BACKUP =
      Pattern.compile("BACKUP DATABASE `(.*)` TO 's3://vault/x' COMMENT '(.*)'");
  private static final Pattern DROP =
      Pattern.compile("DROP BACKUP IF EXISTS '(.*)' FROM 's3://vault/x'");

  private static final Pattern RESTORE =
      Pattern.compile("RESTORE DATABASE `(.*)` FROM 's3://vault/x' (.*)");

  private static final Pattern COUNT =
      Pattern.compile("SELECT COUNT\\(\\*\\) AS n FROM `(.*)`\\.`t```");

  /** Each with the end of the statement that restored it. */
  final Map<String, String> databases = new TreeMap<>();

  final List<Row> backups = new ArrayList<>();
  final Set<String> broken = new HashSet<>();
  final Session session = new FakeSession(this::answer);
  int day = 1;

  /** Its id is the database's name and the day. */
  Row add(String database, String comment) {
    Row backup =
        row(
            "ID",
            database + day,
            "DATABASE",
            database,
            "SNAPSHOT_TIME",
            "2026-01-%02d 02:00:00.500000".formatted(day),
            "TABLES",
            1,
            "ROWS",
            7,
            "BYTES",
            9,
            "COMMENT",
            comment);
    backups.add(backup);
    return backup;
  }

  List<String> ids() {
    return backups.stream().map(backup -> backup.text("ID")).toList();
  }

  private void requireWhole(String database) {
    if (broken.contains(database)) {
      throw new DatabaseException(1034, "A segment is damaged");
    }
  }

  private List<Row> answer(String sql) {
    Matcher backup = BACKUP.matcher(sql);
    Matcher drop = DROP.matcher(sql);
    Matcher restore = RESTORE.matcher(sql);
    if (sql.equals("SHOW DATABASES")) {
      return databases.keySet().stream().map(name -> row("DATABASE", name)).toList();
    }
    if (sql.startsWith("SHOW FULL TABLES FROM ")) {
      return List.of(
          row("TABLES_IN_ANY", "t`", "TABLE_TYPE", "BASE TABLE"),
          row("TABLES_IN_ANY", "v", "TABLE_TYPE", "VIEW"));
    }
    Matcher count = COUNT.matcher(sql);
    if (count.matches()) {
      return List.of(row("N", databases.get(count.group(1)).startsWith("BACKUP") ? 7 : 0));
    }
    if (restore.matches()) {
      requireWhole(restore.group(1));
      assertThat(databases.put(restore.group(1), restore.group(2))).isNull();
      return List.of();
    }
    if (backup.matches()) {
      requireWhole(backup.group(1));
      return List.of(add(backup.group(1), backup.group(2)));
    }
    if (drop.matches()) {
      backups.removeIf(each -> each.text("ID").equals(drop.group(1)));
      return List.of();
    }
    assertThat(sql).isEqualTo("SHOW BACKUPS FROM 's3://vault/x'");
    return List.copyOf(backups);
  }
}
