package io.teraleaf.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.teraleaf.e2e.harness.Slow;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Passwords, certificates and deletion, on the smallest cluster that there is. */
@OnKubernetes
@Slow
class KubernetesSecretsIT {
  private TestNamespace namespace;
  private DatabaseCluster cluster;

  @BeforeAll
  void startWithAPasswordOfOurOwn(Kubernetes kubernetes) throws Exception {
    namespace = kubernetes.newNamespace("secrets");
    cluster = kubernetes.cluster(namespace, "small");
    setPassword("first $(HOME) 'x'");
    cluster.apply("{leaves: {count: 1}, settings: {javaOptions: '-XX:TieredStopAtLevel=1'}}");
    cluster.awaitSettled();
    cluster.execute(
        "CREATE DATABASE shop",
        "CREATE TABLE shop.sale (id INT PRIMARY KEY)",
        "INSERT INTO shop.sale VALUES (7)");
  }

  @AfterAll
  void deleteAll() throws Exception {
    try (TestNamespace _ = namespace) {
      cluster.close();
    }
  }

  @Test
  @Order(1)
  void aChangeThatCannotWorkStopsNoPod() throws Exception {
    Map<String, String> processes = Identities.ofProcesses(cluster);
    cluster.edit("leaves: {resources: {requests: {memory: 2Gi}}}");
    assertThat(cluster.awaitCondition("Degraded", "True", "PodRefused").path("message").asText())
        .contains("memory limit");
    cluster.edit("{leaves: {resources: null}, tls: {secretName: own}}");
    assertThat(cluster.awaitCondition("Degraded", "True", "BadSecret").path("message").asText())
        .contains("own");
    assertThatThrownBy(() -> cluster.edit("leaves: {resources: {limits: {memory: ''}}}"))
        .hasMessageContaining("limits.memory");
    assertThat(Identities.ofProcesses(cluster)).isEqualTo(processes);
  }

  @Test
  @Order(2)
  void aNewCertificateRestartsNothing() throws Exception {
    Map<String, String> processes = Identities.ofProcesses(cluster);
    Map<String, String> before = secret("small-tls").getData();
    namespace.kubectl("delete", "secret", "small-tls");
    cluster.edit("tls: null");
    cluster.awaitSettled();
    assertThat(secret("small-tls").getData())
        .isNotEqualTo(before)
        .containsEntry("ca.crt", before.get("ca.crt"));
    assertThat(Identities.ofProcesses(cluster)).isEqualTo(processes);
  }

  @Test
  @Order(3)
  void aNewPasswordRestartsOnlyTheAggregator() throws Exception {
    String leaf = Identities.ofProcesses(cluster).get(cluster.leaf(0));
    setPassword("second");
    cluster.awaitCondition("Progressing", "True", ".*");
    cluster.awaitSettled();
    assertThat(cluster.column("SELECT id FROM shop.sale")).containsExactly("7");
    assertThat(Identities.ofProcesses(cluster)).containsEntry(cluster.leaf(0), leaf);
  }

  @Test
  @Order(4)
  void certificatesOfOurOwnRestartAllPodsTogether() throws Exception {
    namespace
        .client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withName("own")
                .endMetadata()
                .withData(secret("small-tls").getData())
                .build())
        .create();
    cluster.edit("tls: {secretName: own}");
    cluster.awaitSettled();
    assertThat(cluster.events()).anyMatch(event -> event.startsWith("RestartingAll"));
    assertThat(cluster.column("SELECT id FROM shop.sale")).containsExactly("7");
  }

  @Test
  @Order(5)
  void thePolicyDeleteTakesTheClaimsAndOnlyTheGeneratedSecrets() throws Exception {
    cluster.edit("deletionPolicy: Delete");
    cluster.awaitSettled();
    cluster.edit("{deletionPolicy: Retain, paused: true}");
    cluster.awaitCondition("Progressing", "False", "Paused");
    assertThat(cluster.claims().values())
        .hasSize(2)
        .allMatch(claim -> claim.getMetadata().getOwnerReferences().isEmpty());
    cluster.edit("deletionPolicy: Delete");
    cluster.awaitCondition("Progressing", "False", "Paused");
    namespace.kubectl("delete", "teraleafcluster", "small");
    Waiting.until(
        "the claims and Secrets to go",
        () ->
            cluster.claims().isEmpty()
                && namespace.client().secrets().list().getItems().size() <= 2);
    assertThat(namespace.client().secrets().list().getItems())
        .extracting(secret -> secret.getMetadata().getName())
        .containsExactly("own", "small-root");
  }

  private void setPassword(String password) throws Exception {
    namespace.apply(
        "apiVersion: v1\nkind: Secret\nmetadata: {name: small-root}\nstringData: {password: \"%s\"}"
            .formatted(password));
  }

  private Secret secret(String name) {
    return namespace.client().secrets().withName(name).require();
  }
}
