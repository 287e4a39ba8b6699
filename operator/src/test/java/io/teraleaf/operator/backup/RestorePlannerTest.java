package io.teraleaf.operator.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.crds.cluster.Restore;
import io.teraleaf.crds.cluster.Restore.Source;
import io.teraleaf.crds.cluster.RestoreStatus;
import io.teraleaf.crds.cluster.RestoreStatus.Database;
import io.teraleaf.crds.cluster.RestoreStatus.State;
import io.teraleaf.operator.run.FakeSession;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestorePlannerTest {
  private final FakeStore store = new FakeStore();
  private List<Source> sources = List.of();
  private boolean keptVolumes;
  private Instant now = Instant.EPOCH;
  private RestoreStatus status;

  @BeforeEach
  void backUpTwice() {
    for (store.day = 1; store.day <= 2; store.day++) {
      store.add("a", "");
      store.add("b", "");
    }
  }

  @Test
  void restoresTheNewestBackupOfEachDatabaseThoughNoOperatorSeesOneEnd() {
    step(true);
    store.add("b", "");
    for (int database = 0; database < 2; database++) {
      step(false);
      step(true);
    }
    step(true);
    assertThat(status.completed()).isTrue();
    assertThat(status.databases())
        .containsExactly(
            new Database("a", "a2", State.RESTORED), new Database("b", "b2", State.RESTORED));
    assertThat(store.databases)
        .isEqualTo(Map.of("a", "BACKUP 'a2' REPLICAS 2", "b", "BACKUP 'b2' REPLICAS 2"));
  }

  @Test
  void aWrongIdIsNamedAndCanBeMended() {
    sources = List.of(new Source("b", "a1", 8));
    assertThat(settle()).isEqualTo("There is no backup 'a1' of database 'b' at s3://vault/x");
    sources = List.of(new Source("b", "b1", 8));
    assertThat(settle()).isNull();
    assertThat(store.databases).isEqualTo(Map.of("b", "BACKUP 'b1' PARTITIONS 8 REPLICAS 2"));
  }

  @Test
  void anEmptyLocationIsAnError() {
    store.backups.clear();
    assertThat(settle()).isEqualTo("There is no backup at s3://vault/x");
  }

  @Test
  void aDamagedBackupIsNotPassedOverUnlessAnotherIsNamed() {
    store.broken.add("b");
    assertThat(settle()).isEqualTo("A segment is damaged");
    store.broken.clear();
    sources = List.of(new Source("a", null, null), new Source("b", "b1", null));
    assertThat(settle()).isNull();
    assertThat(status.databases()).extracting(Database::backup).containsExactly("a2", "b1");
  }

  @Test
  void anUnreadableManifestMayBeTheNewestSoOnlyIdsWillDo() {
    store.backups.add(FakeSession.row("ID", "x3", "PROBLEM", "Bad checksum"));
    assertThat(settle()).contains("'x3'", "Bad checksum");
    sources = List.of(new Source("a", "a2", null));
    assertThat(settle()).isNull();
  }

  @Test
  void aDatabaseThatAClientCreatedFirstIsNotTakenForTheBackup() {
    store.databases.put("a", "empty");
    assertThat(settle()).startsWith("Database 'a' was created before it could be restored");
    store.databases.remove("a");
    assertThat(settle()).isNull();
    assertThat(store.databases).containsOnlyKeys("a", "b");
  }

  @Test
  void aDatabaseThatAClientCreatedAfterALostAttemptIsNotTakenForTheBackup() {
    step(true);
    store.broken.add("a");
    step(false);
    store.broken.clear();
    store.databases.put("a", "empty");
    assertThat(settle())
        .startsWith("Database 'a' has 0 rows in 1 tables, but its backup has 7 rows in 1 tables");
    store.databases.remove("a");
    assertThat(settle()).isNull();
    assertThat(store.databases).containsEntry("a", "BACKUP 'a2' REPLICAS 2");
  }

  @Test
  void anEditDoesNotDisownADatabaseWhoseEndWasNotSeen() {
    step(true);
    step(false);
    sources = List.of(new Source("a", null, null));
    assertThat(settle()).isNull();
    assertThat(status.databases()).containsExactly(new Database("a", "a2", State.RESTORED));
  }

  @Test
  void aDatabaseOnKeptVolumesIsLeftAlone() {
    keptVolumes = true;
    store.databases.put("a", "newer");
    assertThat(settle()).isNull();
    assertThat(status.databases())
        .extracting(Database::state)
        .containsExactly(State.KEPT, State.RESTORED);
  }

  /** Steps until the restore has ended or has an error, which it gives. */
  private String settle() {
    now = now.plusSeconds(60);
    for (int step = 0; step < 10; step++) {
      step(true);
    }
    assertThat(status.completed()).isEqualTo(status.error() == null);
    return status.error();
  }

  private void step(boolean seesTheEnd) {
    RestorePlanner planner =
        new RestorePlanner(new Restore("s3://vault/x", sources), 2, keptVolumes, now);
    RestorePlanner.Next next = planner.next(planner.takeIn(status, List.of()), store.session);
    var ended = next.task().map(task -> task.runOn(() -> store.session)).stream().toList();
    status = planner.takeIn(next.status(), seesTheEnd ? ended : List.of());
  }
}
