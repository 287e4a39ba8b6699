package io.teraleaf.operator.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.crds.backup.BackupSpec;
import io.teraleaf.crds.backup.DatabaseBackup;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.crds.run.Run;
import io.teraleaf.operator.Specs;
import io.teraleaf.operator.run.Survey;
import io.teraleaf.operator.run.Task;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BackupKindTest {
  private static final String S3 = "s3: {region: a, secretName: b}";

  private final FakeStore store = new FakeStore();

  @Test
  void saysWhatTheClusterLacks() {
    store.databases.put("a", "");
    assertThat(survey("", List.of()))
        .isEqualTo(new Survey.Wrong<>("NoS3Settings", "Cluster minimal needs spec.s3"));
    assertThat(survey(S3, List.of("a", "A")))
        .isEqualTo(new Survey.Wrong<>("UnknownDatabase", "Cluster minimal has no database 'A'"));
  }

  @Test
  void aRunTakesEveryDatabaseInOneTask() {
    List.of("a", "b", "information_schema").forEach(name -> store.databases.put(name, ""));
    var work = (Survey.Work<BackupKind.Made>) survey(S3, List.of());
    Run run = new Run(Run.Phase.RUNNING, "2026-01-01T02:00:00Z", null, null, 0, null, "", null);
    BackupKind.Made none = new BackupKind.Made(List.of(), false);
    assertThat(work.next(run, none, Set.of("backup")).start()).isEmpty();

    var done =
        (Task.Done<BackupKind.Made>)
            work.next(run, none, Set.of()).start().getFirst().runOn(() -> store.session);
    Survey.Step<BackupKind.Made> last = work.next(run, done.change().apply(none), Set.of());
    assertThat(last.finished()).isTrue();
    assertThat(last.progress().backups())
        .extracting(DatabaseBackup::id)
        .containsExactly("a1", "b1");
  }

  private Survey<BackupKind.Made> survey(String clusterSpec, List<String> databases) {
    TeraleafBackup resource = new TeraleafBackup();
    resource.setSpec(
        new BackupSpec("minimal", "s3://vault/x", databases, null, "UTC", null, false, null));
    return new BackupKind().survey(resource, Specs.cluster(clusterSpec), store.session);
  }
}
