package io.teraleaf.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.teraleaf.operator.report.Finding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodStateTest {
  private static PodState of(String status) {
    return PodState.of(
        new KubernetesSerialization()
            .unmarshal(
                "metadata: {name: p, creationTimestamp: '2030-01-01T00:00:00Z'}\nspec: {nodeName: host}\nstatus: {"
                    + status
                    + "}",
                Pod.class));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          state: {waiting: {reason: ContainerCreating}} | PENDING |
          state: {waiting: {reason: ErrImagePull, message: not found}} | PENDING | Pod p cannot start: ErrImagePull. not found
          state: {terminated: {reason: Error, exitCode: 1, message: "a\\nb"}} | CRASHED | Pod p ended with Error (1). b
          state: {waiting: {}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}} | CRASHED | Pod p ended with OOMKilled (137).
          restartCount: 1, state: {running: {}}, lastState: {terminated: {reason: Error, exitCode: 1}} | RUNNING |
          restartCount: 2, state: {running: {}}, lastState: {terminated: {reason: Error, exitCode: 1}} | RUNNING | Pod p ended with Error (1).
          """)
  void aContainerThatDoesNotServeSaysWhy(String container, PodState.Phase phase, String trouble) {
    PodState state =
        of("containerStatuses: [{name: sidecar}, {name: teraleaf, " + container + "}]");
    assertThat(state.phase()).isEqualTo(phase);
    assertThat(state.trouble().map(Finding::message).orElse(null)).isEqualTo(trouble);
  }

  @Test
  void thePodsOwnStatusCountsFirst() {
    assertThat(of("phase: Failed, conditions: [{type: Ready, status: 'True'}]").phase())
        .isEqualTo(PodState.Phase.FINISHED);
    assertThat(of("conditions: [{type: Ready, status: 'True'}]").phase())
        .isEqualTo(PodState.Phase.READY);
    assertThat(
            of("conditions: [{type: PodScheduled, reason: Unschedulable, message: no room}]")
                .trouble())
        .contains(Finding.yes("PodUnschedulable", "Pod p cannot be scheduled: no room"));
  }
}
