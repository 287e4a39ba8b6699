package io.teraleaf.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.StorageClassBuilder;
import io.teraleaf.e2e.harness.CertificateAuthority;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A cluster from its chart, with the longest name, three aggregators, certificates of its owner's,
 * a declared database and user, and volumes that cannot grow.
 */
@OnKubernetes
class KubernetesChartIT {
  private static final String NAME = "longest-" + "n".repeat(42);
  private static final String RELEASE = "shop";
  private static final String TOTAL = "SELECT COUNT(*), SUM(id) FROM shop.sale";
  private static final String VOTERS =
      "SELECT COUNT(*) FROM information_schema.aggregators WHERE voter";

  private final String chart = Checkout.root().resolve("helm/teraleaf-cluster").toString();
  private Kubernetes kubernetes;
  private TestNamespace namespace;
  private DatabaseCluster cluster;
  private Path values;

  @BeforeAll
  void installTheChart(Kubernetes shared, @TempDir Path folder) throws Exception {
    kubernetes = shared;
    namespace = kubernetes.newNamespace("chart");
    cluster = kubernetes.cluster(namespace, NAME);
    CertificateAuthority authority = CertificateAuthority.create(folder.resolve("authority"));
    Path identity = authority.issue(folder.resolve("identity"), authority);
    namespace.kubectl(
        "create",
        "secret",
        "generic",
        "own-tls",
        "--from-file=tls.crt=" + identity.resolve("node.crt"),
        "--from-file=tls.key=" + identity.resolve("node.key"),
        "--from-file=ca.crt=" + identity.resolve("trusted.crt"));
    setPasswordOfClerk("first");
    values =
        Files.writeString(
            folder.resolve("values.yaml"),
            """
            name: %s
            test: {image: "%s"}
            spec:
              tls: {secretName: own-tls}
              clientTls: {secretName: own-tls}
              databases: [{name: shop}]
              users:
                - {name: clerk, secretName: clerk, grants: [{database: shop, privileges: [ALL]}]}
              settings: {javaOptions: "-XX:TieredStopAtLevel=1"}
              aggregators: {count: 3}
              leaves: {storage: {storageClassName: %s}}
            """
                .formatted(NAME, kubernetes.images().node(), classThatCannotGrow()));
    release();
    cluster.awaitSettled();
    cluster.execute(
        "CREATE TABLE shop.sale (id INT PRIMARY KEY)",
        IntStream.rangeClosed(1, 100)
            .mapToObj(id -> "(" + id + ")")
            .collect(Collectors.joining(",", "INSERT INTO shop.sale VALUES ", "")));
  }

  @AfterEach
  void theRowsAreThere() throws Exception {
    assertThat(cluster.rows(TOTAL)).containsExactly(List.of("100", "5050"));
  }

  @AfterAll
  void deleteAll() throws Exception {
    cluster.close();
    namespace.close();
  }

  @Test
  @Order(1)
  void bothChartsPassTheirOwnTests() throws Exception {
    assertThat(namespace.helm("test", RELEASE)).contains("Succeeded");
    assertThat(kubernetes.operator().namespace().helm("test", Operator.RELEASE))
        .contains("Succeeded");
    namespace.helm("lint", "--strict", chart, Operator.chart().toString());
  }

  @Test
  @Order(2)
  void mistakesAreRefusedAtOnceAndTheExamplesAreNot() throws Exception {
    String minimal = Files.readString(Checkout.root().resolve("crds/examples/minimal.yaml"));
    assertThatThrownBy(() -> namespace.apply(minimal.replace("minimal", NAME + "n")))
        .hasMessageContaining("at most 50 characters");
    assertThatThrownBy(() -> cluster.edit("copies: 3"))
        .hasMessageContaining("copies must not exceed leaves.count");
    assertThatThrownBy(() -> namespace.kubectl("scale", "teraleafcluster/" + NAME, "--replicas=0"))
        .hasMessageContaining("spec.leaves.count");
    assertThatThrownBy(() -> release("spec.leafs.count=3")).hasMessageContaining("leafs");
    assertThatThrownBy(
            () -> namespace.helm("template", Operator.chart().toString(), "--set=watchNamspace=a"))
        .hasMessageContaining("'watchNamspace' not allowed");

    namespace.kubectl(
        "apply", "--dry-run=server", "--filename=" + Checkout.root().resolve("crds/examples"));
  }

  @Test
  @Order(3)
  void aVolumeThatCannotGrowIsKeptAndExplained() throws Exception {
    Map<String, String> claims = Identities.of(cluster.claims());

    release("spec.leaves.storage.size=2Gi");
    assertThat(
            cluster.awaitCondition("Degraded", "True", "VolumeCannotGrow").path("message").asText())
        .contains(NAME + "-leaf-", "resize");
    release();

    cluster.awaitSettled();
    assertThat(Identities.of(cluster.claims())).isEqualTo(claims);
  }

  @Test
  @Order(4)
  void aRestartThatNeedsDowntimeWaitsIfToldTo() throws Exception {
    Map<String, String> processes = Identities.ofProcesses(cluster);
    cluster.execute("CREATE DATABASE single PARTITIONS 2 REPLICAS 1");

    release("spec.downtimePolicy=Wait", "spec.restartToken=now");
    assertThat(
            cluster
                .awaitCondition("Degraded", "True", "DowntimeNotAllowed")
                .path("message")
                .asText())
        .contains("'single'");
    release("spec.copies=2");

    cluster.awaitSettled();
    assertThat(Identities.ofProcesses(cluster)).isEqualTo(processes);
    assertThat(cluster.column("SELECT replicas FROM information_schema.database_redundancy"))
        .containsExactly("2", "2");
  }

  @Test
  @Order(5)
  void theFounderJoinsItsOwnClusterOnceItsVolumeIsWiped() throws Exception {
    String founder = cluster.aggregator(0);
    Map<String, String> before = Identities.ofNodes(cluster);

    namespace.kubectl("delete", "persistentvolumeclaim,pod", founder);
    kubernetes.operator().kill();

    Waiting.until(
        "a new node for " + founder,
        () -> !Identities.ofNodes(cluster).get(founder).equals(before.get(founder)));
    cluster.awaitSettled();
    Waiting.until("three voters", () -> cluster.column(VOTERS), List.of("3")::equals);
    assertThat(Identities.ofNodes(cluster).keySet()).isEqualTo(before.keySet());
  }

  @Test
  @Order(6)
  void afterHibernationTheSameNodesMeetAtNewAddresses() throws Exception {
    Map<String, String> nodes = Identities.ofNodes(cluster);
    List<String> addresses = addresses();

    release("spec.hibernate=true");
    cluster.awaitCondition("Ready", "False", "Hibernated");
    kubernetes.operator().kill();
    cluster.awaitCondition("Progressing", "False", "Hibernated");
    assertThat(cluster.pods()).isEmpty();
    assertThat(cluster.claims()).hasSize(5);
    release();

    cluster.awaitSettled();
    assertThat(addresses()).hasSize(5).isNotEqualTo(addresses);
    assertThat(Identities.ofNodes(cluster)).isEqualTo(nodes);
  }

  @Test
  @Order(7)
  void threeAggregatorsBecomeOne() throws Exception {
    release("spec.aggregators.count=1");
    cluster.awaitCondition("Progressing", "True", ".*");
    kubernetes.operator().kill();

    cluster.awaitSettled();
    List<String> left = List.of(cluster.aggregator(0), cluster.leaf(0), cluster.leaf(1));
    assertThat(cluster.pods().keySet()).containsExactlyElementsOf(left);
    assertThat(Identities.ofNodes(cluster).keySet()).containsExactlyElementsOf(left);
  }

  @Test
  @Order(8)
  void volumesAndCredentialsOutliveTheResource() throws Exception {
    String password = cluster.password();
    Map<String, String> nodes = Identities.ofNodes(cluster);

    namespace.helm("uninstall", RELEASE);
    Waiting.until("the pods to go", cluster::pods, Map::isEmpty);
    assertThat(cluster.resource().isMissingNode()).isTrue();
    release("spec.aggregators.count=1");

    cluster.awaitSettled();
    assertThat(cluster.password()).isEqualTo(password);
    assertThat(Identities.ofNodes(cluster)).isEqualTo(nodes);
  }

  @Test
  @Order(9)
  void aUserFollowsItsSecretAndTheSpecWhichDropsNoDatabase() throws Exception {
    try (Connection before = cluster.connect("clerk", "first")) {
      Sql.execute(before, "DELETE FROM shop.sale WHERE id = 0");
    }
    setPasswordOfClerk("it's second");
    cluster.edit(
        """
        databases: []
        users:
          - {name: clerk, secretName: clerk, grants: [{database: shop, privileges: [SELECT]}]}
          - {name: guest, secretName: missing}
        """);
    assertThat(cluster.awaitCondition("Degraded", "True", "BadUser").path("message").asText())
        .contains("'guest'", "missing");
    cluster.awaitCondition("Progressing", "False", "Settled");
    try (Connection after = cluster.connect("clerk", "it's second")) {
      assertThat(Sql.rows(after, TOTAL)).containsExactly(List.of("100", "5050"));
      assertThatThrownBy(() -> Sql.execute(after, "DELETE FROM shop.sale WHERE id = 0"))
          .hasMessageContaining("DELETE command denied");
    }

    cluster.edit("users: []");
    cluster.awaitSettled();
    assertThat(cluster.column("SELECT * FROM information_schema.user_attributes"))
        .containsExactlyInAnyOrder("root", "teraleaf_operator");
  }

  private void setPasswordOfClerk(String password) throws Exception {
    namespace.apply(
        "apiVersion: v1\nkind: Secret\nmetadata: {name: clerk}\nstringData: {password: \"%s\"}"
            .formatted(password));
  }

  /** Installs or upgrades the release, with these values beside the usual ones. */
  private void release(String... changes) throws Exception {
    Stream<String> words = Stream.of("upgrade", "--install", RELEASE, chart, "--values=" + values);
    namespace.helm(
        Stream.concat(words, Stream.of(changes).map(change -> "--set=" + change))
            .toArray(String[]::new));
  }

  private List<String> addresses() {
    return cluster.pods().values().stream().map(pod -> pod.getStatus().getPodIP()).toList();
  }

  /** A copy of the default class, which goes with the namespace. */
  private String classThatCannotGrow() {
    StorageClass usual =
        namespace.client().resources(StorageClass.class).list().getItems().stream()
            .filter(found ->
                "true"
                    .equals(
                        found
                            .getMetadata()
                            .getAnnotations()
                            .get("storageclass.kubernetes.io/is-default-class")))
            .findFirst()
            .orElseThrow();
    StorageClass fixed =
        new StorageClassBuilder(usual)
            .withNewMetadata()
            .withName(namespace.name())
            .endMetadata()
            .withAllowVolumeExpansion(false)
            .build();
    fixed.addOwnerReference(namespace.client().namespaces().withName(namespace.name()).require());
    return kubernetes.api().client().resource(fixed).create().getMetadata().getName();
  }
}
