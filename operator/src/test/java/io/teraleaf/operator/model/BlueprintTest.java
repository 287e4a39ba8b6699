package io.teraleaf.operator.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.teraleaf.operator.Specs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlueprintTest {
  private static final Seat LEAF = new Seat("db", Role.LEAF, 1);

  private static Blueprint of(String... spec) {
    return new Blueprint(Specs.cluster(spec), "node:1", "root-password-1", "trust");
  }

  private static Container container(Blueprint blueprint) {
    return blueprint.pod(LEAF, false).getSpec().getContainers().getFirst();
  }

  /** If this fails, an upgrade of the operator would restart every database. */
  @Test
  void revisionsStayAsTheyWereReleased() {
    assertThat(of().revision(Role.AGGREGATOR) + " " + of().revision(Role.LEAF))
        .isEqualTo("e2b935ae4f456aa2 8043ac4bb2da1dad");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          restartToken: a                              | true  | true
          settings: {heapPercent: 60}                  | true  | true
          settings: {warmUp: 0s}                       | true  | true
          settings: {scanThreads: 3}                   | false | true
          settings: {redundancyDelay: 1m}              | true  | false
          leaves: {podMetadata: {labels: {team: a}}}   | false | true
          aggregators: {env: [{name: A}]}              | true  | false
          aggregators: {count: 3}, leaves: {count: 9}  | false | false
          leaves: {storage: {size: 9Gi}}, copies: 1    | false | false
          clientTls: {secretName: a}                   | true  | false
          consoleHosts: [db.example.com]               | true  | false
          users: [{name: a, secretName: b}]            | false | false
          service: {type: NodePort}, paused: true      | false | false
          deletionPolicy: Delete, downtimePolicy: Wait | false | false
          """)
  void aChangeRestartsOnlyThePodsThatItConcerns(
      String change, boolean aggregators, boolean leaves) {
    assertThat(!of(change).revision(Role.AGGREGATOR).equals(of().revision(Role.AGGREGATOR)))
        .isEqualTo(aggregators);
    assertThat(!of(change).revision(Role.LEAF).equals(of().revision(Role.LEAF))).isEqualTo(leaves);
  }

  @Test
  void theFounderHasTheRevisionOfAnyAggregator() {
    Pod founder = of().pod(new Seat("db", Role.AGGREGATOR, 0), true);
    assertThat(Revisions.stampOn(founder)).isEqualTo(of().revision(Role.AGGREGATOR));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {requests: {memory: 1Gi}, limits: {memory: 8Gi}} | -Xmx2048m
          {requests: {memory: 1Gi}}                        | -Xmx256m
          {requests: {cpu: 1}}                             | -XX:MaxRAMPercentage=25
          """)
  void theHeapFollowsTheContainer(String resources, String option) {
    assertThat(
            container(
                    of(
                        "settings: {heapPercent: 25, javaOptions: -ea}, leaves: {resources: "
                            + resources
                            + "}"))
                .getEnv())
        .contains(new EnvVar("TERALEAF_JAVA_OPTS", option + " -ea", null));
  }

  @Test
  void noProbeThatRestartsAPodWaitsForItsRecovery() {
    assertThat(List.of(container(of()).getStartupProbe(), container(of()).getLivenessProbe()))
        .allMatch(probe -> probe.getHttpGet().getPath().equals("/health/live"));
  }

  @Test
  void theConsoleAnswersToItsServiceAndToTheNamesOfTheSpec() {
    Blueprint blueprint = of("consoleHosts: ['*.example.com']");
    String service = "db-console." + blueprint.cluster().getMetadata().getNamespace();
    Pod aggregator = blueprint.pod(new Seat("db", Role.AGGREGATOR, 0), false);
    assertThat(aggregator.getSpec().getContainers().getFirst().getEnv())
        .filteredOn(variable -> variable.getName().equals("TERALEAF_CONSOLE_HOSTS"))
        .flatMap(variable -> List.of(variable.getValue().split(",", -1)))
        .containsExactly(
            "*.example.com",
            "db-console",
            service,
            service + ".svc",
            service + ".svc.cluster.local");
  }

  @Test
  void aPublicServiceLeadsNeitherToTheConsoleNorToTheMetrics() {
    Fixtures plain = new Fixtures(of("service: {type: LoadBalancer}").cluster());
    assertThat(plain.clientService().getSpec().getPorts())
        .extracting(ServicePort::getPort)
        .containsExactly(3306);
    assertThat(plain.consoleService().getSpec().getType()).isEqualTo("ClusterIP");
    assertThat(plain.consoleService().getSpec().getPorts())
        .extracting(ServicePort::getPort)
        .containsExactly(8080);
    assertThat(
            new Fixtures(of("clientTls: {secretName: a}").cluster())
                .consoleService()
                .getSpec()
                .getPorts())
        .extracting(ServicePort::getPort)
        .containsExactly(8443);
  }

  @Test
  void theOperatorsOwnLabelsWin() {
    Pod pod =
        of("leaves: {podMetadata: {labels: {app.kubernetes.io/component: aggregator, team: a}}}")
            .pod(LEAF, false);
    assertThat(pod.getMetadata().getLabels())
        .containsEntry(Names.COMPONENT, "leaf")
        .containsEntry("team", "a");
  }

  @Test
  void theProductionExampleSpreadsItsOwnLeaves() {
    var blueprint =
        new Blueprint(
            Specs.example(Path.of("../crds/examples/production.yaml")),
            "node:1",
            "root-password-1",
            "trust");
    assertThat(
            blueprint
                .pod(new Seat("production", Role.LEAF, 0), false)
                .getSpec()
                .getTopologySpreadConstraints())
        .singleElement()
        .satisfies(spread ->
            assertThat(spread.getLabelSelector().getMatchLabels())
                .isEqualTo(new Names("production").labels(Role.LEAF)));
  }

  @Test
  void theAccountsExampleGivesOnlyAggregatorsTheClientsCertificate() {
    var blueprint =
        new Blueprint(
            Specs.example(Path.of("../crds/examples/accounts.yaml")),
            "node:1",
            "root-password-1",
            "trust");
    Pod aggregator = blueprint.pod(new Seat("shop", Role.AGGREGATOR, 0), false);
    assertThat(PodStates.offersTls(aggregator)).isTrue();
    assertThat(aggregator.getSpec().getContainers().getFirst().getEnv())
        .contains(new EnvVar("TERALEAF_REQUIRE_TLS", "true", null));
    assertThat(aggregator.getSpec().getVolumes().toString()).contains("shop-certificate");
    assertThat(blueprint.pod(new Seat("shop", Role.LEAF, 0), false).toString())
        .doesNotContain("shop-certificate", "client-tls");
  }

  @Test
  void theLongestNameFitsAHostName() {
    Seat last = new Seat("x".repeat(50), Role.AGGREGATOR, 8);
    assertThat(last.name()).hasSize(63);
    assertThat(Seat.at(last.cluster(), last.host())).contains(last);
    assertThat(Seat.named("db", "db-two-leaf-0")).isEmpty();
  }

  @Test
  void anOldPasswordIsKeptWhileAPodHasIt() {
    Credentials first = Credentials.first("secret", "old");
    Pod old = of().pod(new Seat("db", Role.AGGREGATOR, 0), false);
    Credentials third = first.updated("newer", List.of(old)).updated("newest", List.of(old));
    assertThat(third.passwordKey()).isEqualTo("root-password-3");
    assertThat(third.passwordOf(old)).isEqualTo("old");
    assertThat(third.passwords().values()).containsExactly("old", "newest");
    assertThat(third.updated("newest", List.of()).passwords().values()).containsExactly("newest");
  }
}
