package io.teraleaf.server.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.server.TestCluster;
import io.teraleaf.storage.StorageOptions;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What may happen in the middle of a backup or a restore, which a mock of S3 holds up. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InterruptedBackupTest {
  private static final String BACKUP = "BACKUP DATABASE shop TO 's3://vault/p'";
  private static final String RESTORE = "RESTORE DATABASE shop AS twin FROM 's3://vault/p'";
  private static final String PUT_SEGMENT = "PUT .*\\.segment";
  private static final String GET_SEGMENT = "GET .*\\.segment";
  private static final String DATA = "p/data/.*";

  private Path folder;
  private FakeS3 s3;
  private TestCluster cluster;
  private User user;
  private User other;
  private List<String> original;

  @BeforeAll
  void start(@TempDir Path temporary) throws IOException, SQLException {
    folder = temporary;
    s3 = new FakeS3();
    cluster = new TestCluster(folder, 2, StorageOptions.DEFAULT.withRows(500, 100), s3.settings());
    user = new User(cluster);
    other = new User(cluster);
  }

  @BeforeEach
  void fill() throws SQLException {
    s3.files.clear();
    s3.refuse("");
    user.run(
        "DROP DATABASE IF EXISTS twin",
        "DROP DATABASE IF EXISTS shop",
        "CREATE DATABASE shop PARTITIONS 2",
        "CREATE TABLE shop.t (id INT PRIMARY KEY, name VARCHAR(40))");
    user.insertRows("shop.t", 0, 2900);
    original = user.dump("shop");
  }

  @AfterAll
  void stop() throws SQLException {
    try (var _ = s3;
        var _ = cluster) {
      user.close();
      other.close();
    }
  }

  private void assertRestores() throws SQLException {
    user.run(RESTORE);
    user.assertHolds("twin", original);
  }

  private List<Path> segmentFiles() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().endsWith(".segment")).toList();
    }
  }

  @Test
  void aSnapshotOutlivesMergesAndADropAndThenLetsItsFilesGo() throws Exception {
    var changes =
        s3.before(
            1,
            PUT_SEGMENT,
            () ->
                other.run(
                    "DELETE FROM shop.t WHERE id % 2 = 0",
                    "OPTIMIZE TABLE shop.t FULL", "DROP DATABASE shop"));
    user.run(BACKUP);
    assertThat(changes).isCompleted();
    await().ignoreExceptions().until(() -> segmentFiles().isEmpty());
    assertRestores();
  }

  @Test
  void anUnchangedSegmentIsNotSentAgain() throws Exception {
    long start = bytesFromLeaves();
    long bytes = Long.parseLong(user.row(BACKUP).get("Bytes"));
    long middle = bytesFromLeaves();
    s3.requests.clear();
    user.run(BACKUP);
    assertThat(s3.requests).noneMatch(request -> request.contains("/data/"));
    assertThat(middle - start).isGreaterThan(bytes);
    assertThat(bytesFromLeaves() - middle).isLessThan(bytes / 2);
  }

  private long bytesFromLeaves() {
    return cluster
        .aggregator()
        .metrics()
        .getSampleValue(
            "teraleaf_node_traffic_bytes_total",
            new String[] {"direction"},
            new String[] {"received"})
        .longValue();
  }

  @Test
  void aBackupAndARestoreOutliveALeaf() throws Exception {
    var duringBackup = s3.before(3, PUT_SEGMENT, () -> cluster.restartLeaf(0));
    Map<String, String> backup = user.row(BACKUP);
    duringBackup.get();
    assertThat(backup).containsEntry("Rows", "2900");
    var duringRestore = s3.before(5, GET_SEGMENT, () -> cluster.restartLeaf(1));
    assertRestores();
    assertThat(duringRestore).isCompleted();
  }

  @Test
  void aDamagedSegmentIsTakenFromAnotherCopyOrNamed() throws Exception {
    damageSegmentsOf("leaf-0");
    user.run(BACKUP);
    assertRestores();
    user.run(
        "DROP DATABASE shop", "DROP DATABASE twin", "CREATE DATABASE shop PARTITIONS 2 REPLICAS 1");
    await().ignoreExceptions().until(() -> segmentFiles().isEmpty());
    user.run("CREATE TABLE shop.t (id INT PRIMARY KEY, name VARCHAR(40))");
    user.insertRows("shop.t", 0, 900);
    user.dump("shop");
    damageSegmentsOf("leaf-1");
    assertThat(user.assertFails(1034, BACKUP)).contains("leaf-1", ".segment");
    assertThat(user.run("SHOW BACKUPS FROM 's3://vault/p'")).hasSize(1);
  }

  /** In the first column, which queries have already verified. */
  private void damageSegmentsOf(String leaf) throws IOException {
    for (Path file : segmentFiles()) {
      if (file.startsWith(folder.resolve(leaf))) {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
          bytes.seek(70);
          bytes.writeBytes("damage");
        }
      }
    }
  }

  @Test
  void aDropBesideABackupSparesTheFilesThatItReuses() throws Exception {
    String first = user.value(BACKUP);
    user.run("CREATE TABLE shop.gone (id INT)", "INSERT INTO shop.gone VALUES (1)");
    String second = user.value(BACKUP);
    user.run("DROP TABLE shop.gone");
    var drops =
        s3.before(
            1,
            "PUT .*\\.manifest",
            () -> {
              for (String id : List.of(first, second)) {
                assertThat(other.row("DROP BACKUP '" + id + "' FROM 's3://vault/p'"))
                    .containsEntry("Bytes_freed", "0");
              }
            });
    user.run(BACKUP);
    assertThat(drops).isCompleted();
    assertRestores();
    user.run(BACKUP);
    assertThat(s3.keys(".*\\.rows|p/running/.*")).isEmpty();
  }

  @Test
  void aBackupWaitsForASweepUnlessThatHasDied() throws Exception {
    String marker = "p/running/elsewhere.sweep";
    s3.files.put(marker, new FakeS3.Stored(new byte[0], Instant.now()));
    var expiry =
        s3.before(
            3,
            "GET ",
            () -> {
              assertThat(s3.keys(DATA)).isEmpty();
              s3.files.put(marker, new FakeS3.Stored(new byte[0], Instant.now().minusSeconds(600)));
            });
    user.run(BACKUP);
    assertThat(expiry).isCompleted();
    assertThat(s3.keys("p/running/.*")).isEmpty();
  }

  @Test
  void aFailedBackupIsNotListedAndTheNextReusesItsFiles() throws Exception {
    s3.refuse("PUT .*\\.manifest");
    assertThat(user.assertFails(1030, BACKUP))
        .contains("s3://vault/p/backups/", "403 AccessDenied")
        .doesNotContain(FakeS3.ACCESS_KEY, FakeS3.SECRET_KEY);
    assertThat(user.run("SHOW BACKUPS FROM 's3://vault/p'")).isEmpty();
    s3.refuse("");
    assertThat(user.row(BACKUP)).containsEntry("Bytes_written", "0");
    s3.refuse("(PUT|DELETE) .*");
    assertRestores();
  }

  @Test
  void badLocationsAreRefused() {
    assertThat(user.assertFails(1030, "BACKUP DATABASE shop TO 's3://absent'"))
        .contains("NoSuchBucket");
    assertThat(user.assertFails(1210, "BACKUP DATABASE shop TO 's3://key:hidden@vault/p'"))
        .doesNotContain("hidden");
    assertThat(user.assertFails(1290, "BACKUP DATABASE shop TO 'nightly'"))
        .contains("--backup-root");
  }

  @Test
  void killEndsABackupWhoseServerHangs() throws Exception {
    String id = user.value("SELECT CONNECTION_ID()");
    CountDownLatch ended = new CountDownLatch(1);
    var _ =
        s3.before(
            2,
            PUT_SEGMENT,
            () -> {
              other.run("KILL QUERY " + id);
              ended.await();
            });
    user.assertFails(1317, BACKUP);
    assertThat(s3.keys(".*\\.(manifest|backup)")).isEmpty();
    ended.countDown();
  }

  @Test
  void aRestoreIsUnseenUntilItIsWholeAndKillLeavesNothing() throws Exception {
    user.run(BACKUP);
    String id = user.value("SELECT CONNECTION_ID()");
    var looks =
        s3.before(
            3,
            GET_SEGMENT,
            () -> {
              assertThat(other.column("SHOW DATABASES")).doesNotContain("twin");
              other.assertFails(1049, "SELECT * FROM twin.t");
              other.assertFails(1007, "CREATE DATABASE twin");
              other.assertFails(1007, RESTORE);
              other.assertFails(1008, "DROP DATABASE twin");
              other.run("KILL QUERY " + id);
            });
    try {
      user.assertFails(1317, RESTORE);
    } finally {
      looks.get();
    }
    assertRestores();
  }

  @Test
  void aHandoverCostsABackupNothing() throws Exception {
    String leaf = user.row("SHOW LEAVES").get("Id");
    var handover =
        s3.before(
            1,
            PUT_SEGMENT,
            () -> other.run("HAND OVER LEAF '" + leaf + "'", "DELETE FROM shop.t WHERE id < 9"));
    user.run(BACKUP, "RESUME LEAF '" + leaf + "'");
    assertThat(handover).isCompleted();
    assertRestores();
  }
}
