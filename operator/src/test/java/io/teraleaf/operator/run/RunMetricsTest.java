package io.teraleaf.operator.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.teraleaf.crds.backup.BackupSpec;
import io.teraleaf.crds.backup.BackupStatus;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.crds.run.Run;
import io.teraleaf.crds.run.Run.Phase;
import io.teraleaf.crds.run.RunStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunMetricsTest {
  private final RunMetrics metrics = new RunMetrics();

  @Test
  void aFailureCountsUntilARunSucceeds() {
    assertThat(failedAfter(Phase.RUNNING, "Unknown")).isZero();
    assertThat(failedAfter(Phase.FAILED, "False")).isOne();
    assertThat(failedAfter(Phase.RUNNING, "Unknown")).isOne();
    assertThat(failedAfter(Phase.SUCCEEDED, "True")).isZero();
    assertThat(failedAfter(Phase.RUNNING, "Unknown")).isZero();
  }

  private double failedAfter(Phase phase, String succeeded) {
    TeraleafBackup backup = new TeraleafBackup();
    backup.setMetadata(
        new ObjectMetaBuilder().withNamespace("shop").withName("often").withUid("1").build());
    backup.setSpec(new BackupSpec("c", "s3://vault", List.of(), null, "UTC", null, false, null));
    backup.setStatus(
        new BackupStatus(
            1L,
            List.of(
                new ConditionBuilder().withType(RunStatus.SUCCEEDED).withStatus(succeeded).build()),
            new Run(phase, "2026-01-01T02:00:00Z", null, null, 0, null, "", null),
            null,
            null,
            List.of()));
    metrics.put(backup);
    return metrics.collect().stream()
        .filter(family -> family.name.equals("teraleaf_operator_run_failed"))
        .findFirst()
        .orElseThrow()
        .samples
        .getFirst()
        .value;
  }
}
