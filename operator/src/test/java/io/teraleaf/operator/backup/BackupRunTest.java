package io.teraleaf.operator.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.crds.backup.BackupSpec;
import io.teraleaf.crds.backup.DatabaseBackup;
import io.teraleaf.crds.backup.Retention;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.crds.run.Run;
import io.teraleaf.operator.run.FakeSession;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupRunTest {
  private final FakeStore store = new FakeStore();

  @ParameterizedTest
  @CsvSource({
    "1,, a5",
    "3,, a3 a4 a5",
    ", 1s, a5",
    ", 60h, a3 a4 a5",
    "2, 80h, a2 a3 a4 a5",
    "4, 1d, a2 a3 a4 a5"
  })
  void aBackupStaysIfEitherRuleKeepsIt(Integer keepLast, String keepFor, String kept) {
    for (store.day = 1; store.day <= 5; store.day++) {
      run("nightly", new Retention(keepLast, keepFor), "a");
    }
    assertThat(store.ids()).containsExactly(kept.split(" "));
  }

  @Test
  void retentionDropsOnlyTheResourcesOwnBackupsOfThatDatabase() {
    store.add("a", "");
    store.backups.add(FakeSession.row("ID", "unreadable", "PROBLEM", "Bad checksum"));
    store.day = 2;
    run("nightly-2", null, "a");
    store.day = 3;
    run("nightly", null, "a", "b");
    store.day = 4;
    run("nightly", new Retention(1, null), "a");
    assertThat(store.ids()).containsExactly("a1", "unreadable", "a2", "b3", "a4");
  }

  @Test
  void aDatabaseThatFailsKeepsItsBackupsAndARepeatedRunDoesOnlyTheRest() {
    Retention one = new Retention(1, null);
    run("nightly", one, "a", "b");
    store.day = 2;
    store.broken.add("a");
    assertThatThrownBy(() -> run("nightly", one, "a", "b"))
        .hasMessage("Database 'a': A segment is damaged");
    assertThat(store.ids()).containsExactly("a1", "b2");

    store.broken.clear();
    assertThat(run("nightly", one, "a", "b"))
        .endsWith(new DatabaseBackup("b", "b2", "2026-01-02T02:00:00.500Z", 7, 9));
    assertThat(store.ids()).containsExactly("b2", "a2");
  }

  private List<DatabaseBackup> run(String name, Retention retention, String... databases) {
    TeraleafBackup resource = new TeraleafBackup();
    resource.getMetadata().setNamespace("shop");
    resource.getMetadata().setName(name);
    resource.setSpec(
        new BackupSpec("minimal", "s3://vault/x", List.of(), null, "UTC", retention, false, null));
    Run run =
        new Run(
            Run.Phase.RUNNING,
            "2026-01-%02dT02:00:00Z".formatted(store.day),
            null,
            null,
            0,
            null,
            "",
            null);
    return new BackupRun(resource, run).perform(store.session, List.of(databases));
  }
}
