package io.teraleaf.server.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.server.TestCluster;
import io.teraleaf.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a backup holds, and what becomes of bad locations and damaged files. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FolderBackupTest {
  private static final StorageOptions SMALL = StorageOptions.DEFAULT.withRows(500, 100);

  private Path root;
  private TestCluster single;
  private TestCluster cluster;
  private User user;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException, SQLException {
    root = Files.createDirectory(folder.resolve("root"));
    single = new TestCluster(folder.resolve("single"), 0, SMALL, BackupSettings.under(root));
    cluster = new TestCluster(folder.resolve("cluster"), 2, SMALL, BackupSettings.under(root));
    user = new User(single);
  }

  @AfterAll
  void stop() throws SQLException {
    try (var _ = single;
        var _ = cluster) {
      user.close();
    }
  }

  private void createFilled(String database) throws SQLException {
    user.run(
        "CREATE DATABASE " + database + " PARTITIONS 2",
        "USE " + database,
        "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(40))");
    user.insertRows("t", 0, 2000);
    user.run("DELETE FROM t WHERE id = 7", "INSERT INTO t VALUES (-1, 'buffered')");
  }

  private List<Path> files(String location) throws IOException {
    try (Stream<Path> all = Files.walk(root.resolve(location))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static long number(Map<String, String> row, String column) {
    return Long.parseLong(row.get(column));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ROWSTORE"})
  void everyTypeAndKeyMovesToAClusterOfAnotherSizeAndBack(String kind) throws SQLException {
    String name = "kinds" + kind;
    user.run(
        "CREATE DATABASE " + name + " PARTITIONS 3 COLLATE utf8mb4_bin",
        "USE " + name,
        """
        CREATE %s TABLE typed (
          id BIGINT AUTO_INCREMENT PRIMARY KEY, mail VARCHAR(30) COLLATE utf8mb4_0900_ai_ci UNIQUE,
          a TINYINT, b SMALLINT, c MEDIUMINT UNSIGNED, d INT DEFAULT 4 COMMENT 'it''s', e BIGINT UNSIGNED,
          f DECIMAL(9, 2), g DECIMAL(65, 30), h FLOAT, i DOUBLE, j CHAR(3), k BINARY(2), l TEXT, m LONGBLOB,
          n DATE, o TIME(6), p DATETIME(6), q TIMESTAMP(3) NULL, KEY recent (d) WHERE d > 100)\
        """
            .formatted(kind),
        "CREATE %s TABLE `odd ``/../ é` (id INT, `a b` TEXT)".formatted(kind),
        "CREATE %s REFERENCE TABLE codes (id INT PRIMARY KEY, name VARCHAR(40) UNIQUE)"
            .formatted(kind),
        """
        CREATE %s TABLE vacant (id INT AUTO_INCREMENT PRIMARY KEY,
          code INT DEFAULT (2 + 3) CHECK (code <> 9) REFERENCES codes (id)) AUTO_INCREMENT = 70\
        """
            .formatted(kind));
    user.insertRows("codes", 0, 700);
    user.insertRows("`odd ``/../ é`", 0, 1500);
    String typed =
        """
        INSERT INTO typed SELECT NULL, CONCAT('%s', id), id %% 128, -id, id * 9, id,
          18446744073709551615 - id, id / 4, 12345678901234567890123456789012345.5 + id, id / 7, id / 3e0,
          'é', X'00FF', NULLIF(name, 'row 3'), REPEAT(name, id), '1000-01-01', '-838:59:58.5',
          '9999-12-31 23:59:59.999999', '2038-01-01 00:00:00.125' FROM codes WHERE id < %d\
        """;
    user.run(
        typed.formatted("bulk", 700),
        typed.formatted("few", 5),
        "INSERT INTO typed (d) VALUES (NULL), (NULL)",
        "DELETE FROM typed WHERE d % 11 = 2",
        "UPDATE codes SET name = 'changed' WHERE id = 5",
        "INSERT INTO typed (id) VALUES (5000)",
        "DELETE FROM typed WHERE id = 5000");
    List<String> original = user.dump(name);
    Map<String, String> backup = user.row("BACKUP DATABASE " + name + " TO 'kinds'");
    assertThat(number(backup, "Tables")).isEqualTo(4);
    assertThat(number(backup, "Rows")).isEqualTo(original.size() - 4);

    try (User far = new User(cluster)) {
      far.run("RESTORE DATABASE " + name + " FROM 'kinds' PARTITIONS 2", "USE " + name);
      far.assertHolds(name, original);
      assertThat(far.value("SELECT COUNT(*) FROM typed JOIN codes ON d = codes.id"))
          .isEqualTo(user.value("SELECT COUNT(*) FROM typed JOIN codes ON d = codes.id"));
      far.run("BACKUP DATABASE " + name + " TO 'kinds/far'");
      far.assertFails(1062, "INSERT INTO typed (mail) VALUES ('BULK9')");
      far.run("INSERT INTO typed (mail) VALUES ('bulk2')", "INSERT INTO vacant VALUES ()");
      far.assertFails(3819, "UPDATE vacant SET code = 9");
      far.assertFails(1451, "DELETE FROM codes WHERE id = 5");
      assertThat(Long.parseLong(far.value("SELECT id FROM typed WHERE mail = 'bulk2'")))
          .isGreaterThan(5000);
      assertThat(far.value("SELECT id FROM vacant")).isEqualTo("70");
      far.run("CREATE TABLE later (name CHAR(1))", "INSERT INTO later VALUES ('a')");
      assertThat(far.column("SELECT name FROM later WHERE name = 'A'")).isEmpty();
    }
    user.run("RESTORE DATABASE " + name + " AS back" + kind + " FROM 'kinds/far' PARTITIONS 1");
    user.assertHolds("back" + kind, original);
  }

  @Test
  void longValuesNeedLittleMemoryAndTooLittleIsAnError() throws SQLException {
    createFilled("texts");
    user.run(
        "CREATE TABLE own (id INT, body LONGTEXT)",
        "CREATE TABLE shared (id INT, body LONGTEXT)",
        "INSERT INTO own SELECT id, REPEAT(name, 10000) FROM t WHERE id < 400",
        "INSERT INTO shared SELECT id, REPEAT('same', 20000) FROM t WHERE id < 400");
    String sums = "SELECT SUM(id * LENGTH(body)) FROM ";
    try (User frugal = new User(single)) {
      frugal.run("SET query_memory_limit = 16000000", "BACKUP DATABASE texts TO 'texts'");
      frugal.run("RESTORE DATABASE texts AS letters FROM 'texts' PARTITIONS 1");
      for (String table : List.of("own", "shared")) {
        assertThat(user.value(sums + "letters." + table)).isEqualTo(user.value(sums + table));
      }
      frugal.run("SET query_memory_limit = 1048576");
      frugal.assertFails(3170, "RESTORE DATABASE texts AS cramped FROM 'texts'");
      user.run("CREATE DATABASE cramped", "DROP DATABASE texts", "DROP DATABASE letters");
    }
  }

  @Test
  void aDatabaseWithoutTablesIsRestored() throws SQLException {
    user.run("CREATE DATABASE `b/é`", "BACKUP DATABASE `b/é` TO 'a b/c/'", "DROP DATABASE `b/é`");
    user.run("RESTORE DATABASE `b/é` FROM 'a b/c'");
    assertThat(user.run("SHOW TABLES FROM `b/é`")).isEmpty();
    user.assertFails(1007, "RESTORE DATABASE `b/é` FROM 'a b/c'");
    user.assertFails(1017, "RESTORE DATABASE other FROM 'a b/c'");
    user.assertFails(1049, "BACKUP DATABASE other TO 'a b/c'");
  }

  @Test
  void viewsAndProceduresAreRestoredButTemporaryTablesAreNot() throws SQLException {
    user.run(
        "CREATE DATABASE stored",
        "USE stored",
        "CREATE TABLE t AS SELECT 1 AS n",
        "CREATE TEMPORARY TABLE scratch AS SELECT 2 AS n",
        "CREATE VIEW v AS SELECT stored.t.n FROM stored.t",
        "CREATE PROCEDURE p(OUT total INT) SELECT SUM(n) INTO total FROM v",
        "BACKUP DATABASE stored TO 'stored'",
        "RESTORE DATABASE stored AS again FROM 'stored'",
        "DROP DATABASE stored",
        "CALL again.p(@total)");
    assertThat(user.value("SELECT @total")).isEqualTo("1");
    assertThat(user.column("SHOW TABLES FROM again")).containsExactly("t", "v");
    user.run("DROP DATABASE again");
  }

  @Test
  void aCommentIsKeptWithItsBackup() throws SQLException {
    user.run("CREATE DATABASE noted", "BACKUP DATABASE noted TO 'noted'");
    user.run("BACKUP DATABASE noted TO 'noted' COMMENT 'before Ada''s import'");
    user.assertFails(1210, "BACKUP DATABASE noted TO 'noted' COMMENT '" + "x".repeat(1025) + "'");
    assertThat(user.run("SHOW BACKUPS FROM 'noted'"))
        .extracting(row -> row.get("Comment"))
        .containsExactly("", "before Ada's import");
  }

  @Test
  void laterBackupsStoreOnlyWhatChangedAndADropFreesOnlyItsOwn() throws Exception {
    createFilled("steps");
    user.run("CREATE ROWSTORE TABLE r (id INT PRIMARY KEY, name VARCHAR(40))");
    user.insertRows("r", 0, 40_000);
    Map<String, String> first = user.row("BACKUP DATABASE steps TO 'steps'");
    assertThat(first.get("Snapshot_time").replaceAll("\\D", "").substring(0, 14))
        .isEqualTo(first.get("Id").replace("-", "").substring(0, 14));
    assertThat(first.get("Bytes_written")).isEqualTo(first.get("Bytes"));
    Map<String, String> same = user.row("BACKUP DATABASE steps TO 'steps'");
    assertThat(same)
        .containsEntry("Bytes_written", "0")
        .containsEntry("Bytes_reused", first.get("Bytes"));

    user.run("DELETE FROM t WHERE id = 8", "DELETE FROM r WHERE id = 8");
    Map<String, String> last = user.row("BACKUP DATABASE steps TO 'steps'");
    assertThat(number(last, "Bytes_written")).isBetween(1L, number(last, "Bytes") / 3);
    assertThat(user.column("SHOW BACKUPS FROM 'steps'"))
        .containsExactly(first.get("Id"), same.get("Id"), last.get("Id"));
    user.run("RESTORE DATABASE steps AS older FROM 'steps' BACKUP '" + first.get("Id") + "'");
    assertThat(user.value("SELECT COUNT(*) FROM older.t WHERE id = 8")).isEqualTo("1");

    Path foreign = Files.writeString(root.resolve("steps/data/notes.txt"), "mine");
    Files.createFile(root.resolve("steps/backups/crashed.manifest." + UUID.randomUUID() + ".part"));
    assertThat(drop(first, "steps")).isZero();
    assertThat(drop(same, "steps"))
        .isEqualTo(number(first, "Bytes") - number(last, "Bytes_reused"));
    assertThat(user.row("RESTORE DATABASE steps AS newer FROM 'steps'"))
        .containsEntry("Id", last.get("Id"));
    user.assertHolds("newer", user.dump("steps"));
    assertThat(drop(last, "steps")).isEqualTo(number(last, "Bytes"));
    assertThat(files("steps")).containsExactly(foreign);
    user.assertFails(1017, "DROP BACKUP '" + last.get("Id") + "' FROM 'steps'");
    user.run("DROP BACKUP IF EXISTS '../data/notes.txt' FROM 'steps'");
    assertThat(foreign).exists();
  }

  private long drop(Map<String, String> backup, String location) throws SQLException {
    return number(
        user.row("DROP BACKUP '%s' FROM '%s'".formatted(backup.get("Id"), location)),
        "Bytes_freed");
  }

  @Test
  void damageToAnyKindOfFileIsNamedAndLeavesNoDatabase() throws Exception {
    createFilled("harmed");
    user.run("BACKUP DATABASE harmed TO 'harmed'");
    for (String kind : List.of(".manifest", ".segment", ".deleted", ".rows")) {
      Path file =
          files("harmed").stream()
              .filter(each -> each.toString().endsWith(kind))
              .findFirst()
              .orElseThrow();
      byte[] intact = Files.readAllBytes(file);
      byte[] flipped = intact.clone();
      flipped[intact.length / 2] ^= 1;
      for (byte[] damaged :
          List.of(flipped, Arrays.copyOf(intact, intact.length - 1), new byte[0])) {
        Files.write(file, damaged);
        assertRestoreNames(file);
      }
      if (!kind.equals(".manifest")) {
        Files.delete(file);
        assertThat(assertRestoreNames(file)).contains("missing");
      }
      Files.write(file, intact);
    }
    user.run("RESTORE DATABASE harmed AS healed FROM 'harmed'");
    user.assertHolds("healed", user.dump("harmed"));
  }

  private String assertRestoreNames(Path file) throws SQLException {
    String message = user.assertFails(1034, "RESTORE DATABASE harmed AS healed FROM 'harmed'");
    assertThat(message).contains("'harmed'", file.getFileName().toString());
    assertThat(user.column("SHOW DATABASES")).doesNotContain("healed");
    return message;
  }

  @Test
  void aManifestOfANewerReleaseIsNeitherPassedOverNorRobbedOfItsFiles() throws Exception {
    createFilled("future");
    Map<String, String> old = user.row("BACKUP DATABASE future TO 'future'");
    String id = user.value("BACKUP DATABASE future TO 'future'");
    Path manifest = root.resolve("future/backups/" + id + ".manifest");
    byte[] bytes = Files.readAllBytes(manifest);
    bytes[4]++;
    Files.write(manifest, bytes);

    assertThat(user.assertFails(1034, "RESTORE DATABASE future AS past FROM 'future'"))
        .contains(id, "newer release");
    assertThat(user.run("SHOW BACKUPS FROM 'future'").getLast().get("Problem"))
        .contains("newer release");
    assertThat(drop(old, "future")).isZero();
    assertThat(user.row("SHOW WARNINGS").get("Message")).contains(id);
    assertThat(drop(Map.of("Id", id), "future")).isEqualTo(number(old, "Bytes"));
  }

  @Test
  void noLocationLeadsOutOfTheRoot(@TempDir Path outside) throws Exception {
    user.run(
        "CREATE DATABASE guarded",
        "CREATE TABLE guarded.t (id INT)",
        "INSERT INTO guarded.t VALUES (1)");
    Files.createSymbolicLink(root.resolve("link"), outside);
    Files.createSymbolicLink(Files.createDirectory(root.resolve("inner")).resolve("data"), outside);
    String up = root.relativize(outside).toString();
    for (String location :
        List.of(
            "",
            ".",
            up,
            "inner/../" + up,
            outside.toString(),
            "link",
            "link/below",
            "inner",
            "a\\0b",
            "x".repeat(513))) {
      user.assertFails(1210, "BACKUP DATABASE guarded TO '" + location + "'");
    }
    user.assertFails(1210, "SHOW BACKUPS FROM 'link'");
    assertThat(outside).isEmptyDirectory();
    assertThat(user.assertFails(1235, "BACKUP DATABASE guarded TO 'gs://vault'")).contains("gs://");
    assertThat(user.assertFails(1290, "BACKUP DATABASE guarded TO 's3://vault'"))
        .contains("--s3-endpoint");
    assertThat(user.run("SHOW BACKUPS FROM 'nowhere'")).isEmpty();
    assertThat(root.resolve("nowhere")).doesNotExist();
  }

  @Test
  void aBankUnderTransfersRestoresToItsTotal() throws Exception {
    try (User teller = new User(cluster);
        User admin = new User(cluster)) {
      teller.run(
          "CREATE DATABASE bank PARTITIONS 4",
          "USE bank",
          "CREATE TABLE savings (id INT PRIMARY KEY, money INT)",
          "CREATE ROWSTORE TABLE checking (id INT PRIMARY KEY, money INT)",
          "INSERT INTO savings VALUES (0, 100), (1, 100), (2, 100), (3, 100), (4, 100)",
          "INSERT INTO checking SELECT * FROM savings");
      AtomicBoolean stop = new AtomicBoolean();
      AtomicInteger transfers = new AtomicInteger();
      FutureTask<Void> work =
          new FutureTask<>(() -> {
            for (int n = 0; !stop.get(); n = transfers.incrementAndGet()) {
              teller.run(
                  "BEGIN",
                  "UPDATE savings SET money = money - 1 WHERE id = " + n % 5,
                  "UPDATE checking SET money = money + 1 WHERE id = " + n % 3,
                  "COMMIT");
            }
            return null;
          });
      Thread.ofPlatform().start(work);
      List<String> ids = new ArrayList<>();
      for (int round = 0; round < 5; round++) {
        int before = transfers.get();
        await().pollInterval(Duration.ofMillis(5)).until(() -> transfers.get() > before + 1);
        ids.add(admin.value("BACKUP DATABASE bank TO 'bank'"));
      }
      stop.set(true);
      work.get();
      Set<String> savings = new HashSet<>();
      for (String id : ids) {
        user.run("RESTORE DATABASE bank FROM 'bank' BACKUP '" + id + "' PARTITIONS 1", "USE bank");
        savings.add(user.value("SELECT SUM(money) FROM savings"));
        assertThat(user.value("SELECT SUM(money) + (SELECT SUM(money) FROM checking) FROM savings"))
            .isEqualTo("1000");
        user.run("DROP DATABASE bank");
      }
      assertThat(savings).hasSameSizeAs(ids);
    }
  }
}
