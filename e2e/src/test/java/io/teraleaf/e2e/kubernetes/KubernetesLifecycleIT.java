package io.teraleaf.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Slow;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of the minimal example, under writes of which none may be lost. */
@OnKubernetes
class KubernetesLifecycleIT {
  private static final String DEFINITION = "teraleafclusters.teraleaf.io";
  private static final Pattern RECONCILES =
      Pattern.compile("reconciles_total\\{kind=\"TeraleafCluster\",outcome=\"ok\",?} (\\d+)");

  private Kubernetes kubernetes;
  private Operator operator;
  private TestNamespace namespace;
  private DatabaseCluster cluster;
  private RowWriter writer;
  private String retiredClaim;
  private String retiredLeaf;

  @BeforeAll
  void applyTheExample(Kubernetes shared) throws Exception {
    kubernetes = shared;
    operator = kubernetes.operator();
    namespace = kubernetes.newNamespace("lifecycle");
    cluster = kubernetes.cluster(namespace, "minimal");
    namespace.apply(Files.readString(Checkout.root().resolve("crds/examples/minimal.yaml")));
    killTheOperatorOnceItIsAtWork();
    cluster.awaitSettled();
    cluster.execute("CREATE DATABASE shop PARTITIONS 6");
    writer = RowWriter.start(cluster, "shop.sale");
  }

  @AfterEach
  void noAcknowledgedRowIsLost() throws Exception {
    writer.awaitProgress();
    writer.verify();
  }

  @AfterAll
  void deleteAll() throws Exception {
    try (TestNamespace _ = namespace;
        DatabaseCluster _ = cluster;
        RowWriter _ = writer) {
      operator.requests().ifPresent(KubernetesLifecycleIT::noneWasForbidden);
    }
  }

  @Test
  @Order(1)
  void theExampleServesWithTwoCopiesAndTellsEachLeafWhereItIs() throws Exception {
    assertThat(cluster.pods().keySet())
        .containsExactly("minimal-aggregator-0", "minimal-leaf-0", "minimal-leaf-1");
    assertThat(cluster.rows("SELECT replicas, healthy FROM information_schema.database_redundancy"))
        .containsExactly(List.of("2", "6"));
    String host = cluster.pods().get(cluster.leaf(0)).getSpec().getNodeName();
    String zone =
        namespace
            .client()
            .nodes()
            .withName(host)
            .require()
            .getMetadata()
            .getLabels()
            .getOrDefault("topology.kubernetes.io/zone", "");
    assertThat(leafValue(0, "CONCAT(host_name, '/', COALESCE(zone, ''))"))
        .isEqualTo(host + "/" + zone);
    assertThat(namespace.kubectl("get", "teraleafclusters")).containsPattern("minimal .*True");
  }

  @Test
  @Order(2)
  void aLostVolumeIsRebuiltBeforeARollThatEndsAtTheLastOfTwoRevisions() throws Exception {
    Map<String, String> nodes = Identities.ofNodes(cluster);
    String image = kubernetes.nextNodeImage();
    int earlierEvents = cluster.events().size();
    cluster.edit("{paused: true, image: '" + image + "'}");
    cluster.awaitCondition("Progressing", "False", "Paused");
    namespace.kubectl("delete", "persistentvolumeclaim,pod", cluster.leaf(1));
    cluster.awaitCondition("Degraded", "True", ".*");
    assertThat(cluster.pods()).doesNotContainKey(cluster.leaf(1));

    cluster.edit("paused: false");
    Waiting.until(
        "the new leaf", () -> cluster.pods().get(cluster.leaf(1)).getStatus().getPodIP() != null);
    // The API server stores the last three in another form than they are given in.
    cluster.edit(
        """
        restartToken: once
        settings: {javaOptions: "-XX:TieredStopAtLevel=1"}
        aggregators:
          resources: {requests: {cpu: 100m}, limits: {cpu: 1000m}}
          env:
            - {name: EMPTY, value: ""}
            - {name: OWN_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        """);
    Waiting.until(
        "the roll",
        () ->
            cluster.events().stream()
                .skip(earlierEvents)
                .anyMatch(event -> event.startsWith("Rolling:")));
    operator.kill();

    cluster.awaitSettled();
    assertThat(containers())
        .hasSize(3)
        .allSatisfy(container -> {
          assertThat(container.getImage()).isEqualTo(image);
          assertThat(container.getEnv())
              .extracting(EnvVar::getValue)
              .anyMatch(value -> value != null && value.contains("TieredStopAtLevel"));
        });
    Map<String, String> after = Identities.ofNodes(cluster);
    assertThat(after.remove(cluster.leaf(1)))
        .isNotNull()
        .isNotEqualTo(nodes.remove(cluster.leaf(1)));
    assertThat(after).isEqualTo(nodes);
    List<String> events = cluster.events().stream().skip(earlierEvents).toList();
    assertThat(String.join("\n", events))
        .containsSubsequence(
            "Creating claim " + cluster.leaf(1),
            "Relieving " + cluster.leaf(0),
            "RollingWithDowntime");
    assertThat(events)
        .filteredOn(event -> event.startsWith("RollingWithDowntime"))
        .allMatch(event -> event.contains("only aggregator"));
  }

  @Test
  @Order(3)
  void anImageThatCrashesCostsOnePodUntilItIsReverted() throws Exception {
    Map<String, String> others = Identities.ofProcesses(cluster);
    others.remove(cluster.leaf(0));

    // Without its own settings, the operator's image ends at once.
    cluster.edit("image: '" + kubernetes.images().operator() + "'");
    assertThat(cluster.awaitCondition("Degraded", "True", "PodCrashing").path("message").asText())
        .contains(cluster.leaf(0));
    writer.awaitProgress();
    cluster.edit("image: null");

    cluster.awaitSettled();
    assertThat(Identities.ofProcesses(cluster)).containsAllEntriesOf(others);
    assertThat(containers())
        .extracting(Container::getImage)
        .containsOnly(kubernetes.nextNodeImage());
  }

  @Test
  @Order(4)
  void aNewOperatorBringsItsDefinitionsAndWritesNothingToASettledCluster(@TempDir Path folder)
      throws Exception {
    Map<String, String> processes = Identities.ofProcesses(cluster);
    String version = cluster.resource().at("/metadata/resourceVersion").asText();
    operator.requests().ifPresent(KubernetesLifecycleIT::noneWasForbidden);

    operator.install(
        chartWithOneMoreCategory(folder),
        "nodeImage.tag=newer",
        "watchNamespace=" + namespace.name());

    assertThat(definition().getSpec().getNames().getCategories()).contains("newer");
    Waiting.until(
        "two reconciles",
        () -> Integer.parseInt(Programs.find(RECONCILES, operator.metrics())) >= 2);
    assertThat(cluster.resource().at("/metadata/resourceVersion").asText()).isEqualTo(version);
    operator
        .requests()
        .ifPresent(requests ->
            assertThat(requests)
                .filteredOn(
                    request -> request.at("/objectRef/namespace").asText().equals(namespace.name()))
                .extracting(request -> request.path("verb").asText())
                .contains("list")
                .isSubsetOf("get", "list", "watch"));
    cluster.edit("service: {annotations: {example.com/owner: shop}}");
    cluster.awaitSettled();
    assertThat(
            namespace
                .client()
                .services()
                .withName("minimal")
                .require()
                .getMetadata()
                .getAnnotations())
        .containsEntry("example.com/owner", "shop");
    assertThat(Identities.ofProcesses(cluster)).isEqualTo(processes);
  }

  @Test
  @Order(5)
  void uninstallingTheOperatorKeepsTheDefinitionsAndTheCluster() throws Exception {
    Map<String, String> processes = Identities.ofProcesses(cluster);
    operator.requests().ifPresent(KubernetesLifecycleIT::noneWasForbidden);

    operator.uninstall();
    try {
      assertThat(definition().isMarkedForDeletion()).isFalse();
      assertThat(cluster.resource().path("metadata").has("deletionTimestamp")).isFalse();
      writer.awaitProgress();
    } finally {
      operator.install(Operator.chart());
    }

    assertThat(Identities.ofProcesses(cluster)).isEqualTo(processes);
  }

  @Test
  @Order(6)
  void volumesGrowInPlaceAndANewLeafGetsItsShare() throws Exception {
    Map<String, String> claims = Identities.of(cluster.claims());
    Map<String, String> processes = Identities.ofProcesses(cluster);

    cluster.edit("leaves: {storage: {size: 2Gi}}");
    scaleTo(3);
    killTheOperatorOnceItIsAtWork();

    cluster.awaitSettled();
    assertThat(cluster.column("SELECT partitions FROM information_schema.leaves"))
        .containsExactly("4", "4", "4");
    assertThat(Identities.of(cluster.claims())).containsAllEntriesOf(claims);
    assertThat(cluster.claims().get(cluster.leaf(0)).getStatus().getCapacity())
        .containsEntry("storage", new Quantity("2Gi"));
    assertThat(Identities.ofProcesses(cluster)).containsAllEntriesOf(processes);
  }

  @Test
  @Order(7)
  void aLeafGoesOnlyOnceItIsDrainedThoughItAndTheOperatorAreKilled() throws Exception {
    String leaf = cluster.leaf(2);
    String pod = Identities.of(cluster.pods()).get(leaf);
    retiredClaim = Identities.of(cluster.claims()).get(leaf);
    retiredLeaf = leafValue(2, "id");
    cluster.execute("CREATE TABLE shop.held (id INT PRIMARY KEY)");

    try (Connection holder = cluster.connect();
        Connection other = cluster.connect()) {
      // A primary waits 20 seconds for an open transaction before it moves.
      Sql.execute(
          holder,
          "BEGIN",
          IntStream.range(0, 100)
              .mapToObj(id -> "(" + id + ")")
              .collect(Collectors.joining(",", "INSERT INTO shop.held VALUES ", "")));
      scaleTo(2);
      Waiting.until("the drain", () -> Sql.value(other, leafQuery(2, "duty")).equals("draining"));
      Sql.execute(other, "CREATE DATABASE late PARTITIONS 6");
      assertThat(
              Sql.rows(
                  other,
                  "SELECT leaf_id FROM information_schema.database_partitions WHERE database_name = 'late'"))
          .hasSize(12)
          .doesNotContain(List.of(retiredLeaf));
      assertThat(Sql.value(other, leafQuery(2, "partitions"))).isNotEqualTo("0");
      assertThat(cluster.pods().get(leaf).isMarkedForDeletion()).isFalse();
      assertThat(Identities.of(cluster.pods())).containsEntry(leaf, pod);
      namespace.kill(leaf);
      operator.kill();
    }

    cluster.awaitSettled();
    assertThat(cluster.pods()).doesNotContainKey(leaf);
    assertThat(Identities.ofNodes(cluster)).doesNotContainKey(leaf);
    assertThat(cluster.column("SELECT healthy FROM information_schema.database_redundancy"))
        .containsExactly("6", "6");
  }

  @Test
  @Order(8)
  void aLeafThatIsAddedAgainStartsFromNothing() throws Exception {
    scaleTo(3);

    cluster.awaitSettled();
    assertThat(Identities.of(cluster.claims()).get(cluster.leaf(2)))
        .isNotNull()
        .isNotEqualTo(retiredClaim);
    assertThat(leafValue(2, "id")).isNotEqualTo(retiredLeaf);
    assertThat(leafValue(2, "partitions")).isEqualTo("8");
  }

  /** To the kubelet, a leaf without a leader looks just like one that replays its log. */
  @Test
  @Order(9)
  @Slow
  void noProbeRestartsALeafThatIsNotReadyForMinutes() throws Exception {
    String leaf = cluster.leaf(0);
    cluster.edit("paused: true");
    cluster.awaitCondition("Progressing", "False", "Paused");
    namespace.kubectl("delete", "pod", cluster.aggregator(0));
    namespace.kill(leaf);
    Waiting.until(
        "the leaf to start",
        () -> cluster.pods().get(leaf).getStatus().getContainerStatuses().getFirst().getStarted());
    String process = Identities.ofProcesses(cluster).get(leaf);

    await()
        .during(Duration.ofMinutes(4))
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(5))
        .until(() ->
            Identities.ofProcesses(cluster).get(leaf).equals(process)
                && !namespace.client().pods().withName(leaf).isReady());

    cluster.edit("paused: false");
    cluster.awaitSettled();
    assertThat(Identities.ofProcesses(cluster)).containsEntry(leaf, process);
  }

  private void killTheOperatorOnceItIsAtWork() throws Exception {
    cluster.awaitCondition("Progressing", "True", ".*");
    operator.kill();
  }

  private void scaleTo(int leaves) throws Exception {
    namespace.kubectl("scale", "teraleafcluster/minimal", "--replicas=" + leaves);
  }

  private String leafValue(int ordinal, String expression) throws Exception {
    return cluster.column(leafQuery(ordinal, expression)).getFirst();
  }

  private String leafQuery(int ordinal, String expression) {
    return "SELECT "
        + expression
        + " FROM information_schema.leaves WHERE host LIKE '"
        + cluster.leaf(ordinal)
        + ".%'";
  }

  private List<Container> containers() {
    return cluster.pods().values().stream()
        .map(pod -> pod.getSpec().getContainers().getFirst())
        .toList();
  }

  private CustomResourceDefinition definition() {
    return namespace
        .client()
        .resources(CustomResourceDefinition.class)
        .withName(DEFINITION)
        .require();
  }

  private static Path chartWithOneMoreCategory(Path folder) throws Exception {
    Path chart = folder.resolve("chart");
    Program.of("cp", "-RL", Operator.chart().toString(), chart.toString()).succeed();
    Path file = chart.resolve("definitions/" + DEFINITION + ".yaml");
    KubernetesSerialization yaml = new KubernetesSerialization();
    CustomResourceDefinition definition =
        yaml.unmarshal(Files.readString(file), CustomResourceDefinition.class);
    definition.getSpec().getNames().getCategories().add("newer");
    Files.writeString(file, yaml.asYaml(definition));
    return chart;
  }

  private static void noneWasForbidden(List<JsonNode> requests) {
    assertThat(requests)
        .isNotEmpty()
        .filteredOn(request ->
            request
                .path("annotations")
                .path("authorization.k8s.io/decision")
                .asText()
                .equals("forbid"))
        .extracting(
            request -> request.path("verb").asText() + " " + request.path("requestURI").asText())
        .isEmpty();
  }
}
