package io.teraleaf.e2e.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.kubernetes.support.Tunnel;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A TeraleafCluster as its user sees it: the resource, its pods, and SQL through its Service. */
public final class DatabaseCluster implements AutoCloseable {
  private static final String PLURAL = "teraleafclusters";
  private static final String INSTANCE = "app.kubernetes.io/instance";
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration STATEMENT_TIMEOUT = Duration.ofMinutes(2);

  private final TestNamespace namespace;
  private final String name;
  private final Tunnel service;

  DatabaseCluster(TestNamespace namespace, String name, Tunnel service) {
    this.namespace = namespace;
    this.name = name;
    this.service = service;
  }

  public String name() {
    return name;
  }

  public TestNamespace namespace() {
    return namespace;
  }

  /** Applies the resource with this YAML as its spec, and does not wait. */
  public void apply(String spec) throws IOException, InterruptedException {
    namespace.apply(
        """
        apiVersion: teraleaf.io/v1alpha1
        kind: TeraleafCluster
        metadata: {name: %s}
        spec:
        %s
        """
            .formatted(name, spec.indent(2)));
  }

  /** Merges YAML into the spec, and does not wait. */
  public void edit(String yaml) throws IOException, InterruptedException {
    namespace.editSpec(PLURAL, name, yaml);
  }

  public JsonNode resource() throws IOException {
    return namespace.get(PLURAL, name);
  }

  /** Waits until the operator has seen the present spec, and has nothing left to do. */
  public void awaitSettled() throws IOException, InterruptedException {
    awaitStatus(
        "to settle",
        status ->
            has(status, "Ready", "True")
                && has(status, "Progressing", "False")
                && has(status, "Degraded", "False"));
  }

  /** Waits for a condition that is about the present spec, and gives it. */
  public JsonNode awaitCondition(String type, String value, String reason)
      throws IOException, InterruptedException {
    return conditionOf(
        awaitStatus(
            "to have %s=%s for the reason %s".formatted(type, value, reason),
            status ->
                has(status, type, value)
                    && conditionOf(status, type).path("reason").asText().matches(reason)),
        type);
  }

  /** Waits for a status that is about the present spec, and gives it. */
  public JsonNode awaitStatus(String what, Predicate<JsonNode> wanted)
      throws IOException, InterruptedException {
    long generation = resource().at("/metadata/generation").asLong(1);
    return Waiting.until(
        name + " " + what,
        () -> resource().path("status"),
        status -> status.path("observedGeneration").asLong() >= generation && wanted.test(status));
  }

  /** The condition of a type in any resource's status, or a missing node. */
  public static JsonNode conditionOf(JsonNode status, String type) {
    return status
        .path("conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static boolean has(JsonNode status, String type, String value) {
    return conditionOf(status, type).path("status").asText().equals(value);
  }

  public String leaf(int ordinal) {
    return name + "-leaf-" + ordinal;
  }

  public String aggregator(int ordinal) {
    return name + "-aggregator-" + ordinal;
  }

  public SortedMap<String, Pod> pods() {
    return byName(namespace.client().pods().withLabel(INSTANCE, name).list().getItems());
  }

  public SortedMap<String, PersistentVolumeClaim> claims() {
    return byName(
        namespace.client().persistentVolumeClaims().withLabel(INSTANCE, name).list().getItems());
  }

  private static <T extends HasMetadata> SortedMap<String, T> byName(List<T> objects) {
    SortedMap<String, T> named = new TreeMap<>();
    objects.forEach(object -> named.put(object.getMetadata().getName(), object));
    return named;
  }

  /** A line for each of its Events, with the reason and the message, oldest first. */
  public List<String> events() {
    return namespace
        .client()
        .v1()
        .events()
        .withField("involvedObject.name", name)
        .list()
        .getItems()
        .stream()
        .filter(event -> event.getInvolvedObject().getKind().equals("TeraleafCluster"))
        .sorted(
            Comparator.comparingLong(
                event -> Long.parseLong(event.getMetadata().getResourceVersion())))
        .map(event -> event.getReason() + ": " + event.getMessage())
        .toList();
  }

  public String password() {
    String encoded =
        namespace.client().secrets().withName(name + "-root").require().getData().get("password");
    return new String(Base64.getDecoder().decode(requireNonNull(encoded)), UTF_8);
  }

  /** Tries until the Service leads to an aggregator, which it does a moment after one is ready. */
  public Connection connect() throws IOException, InterruptedException {
    return Waiting.until("a connection to " + name, () -> connectOnce(password()), _ -> true);
  }

  /** Also tries until the password holds. */
  public Connection connect(String user, String password) throws IOException, InterruptedException {
    return Waiting.until("a login as " + user, () -> connectOnce(user, password), _ -> true);
  }

  Connection connectOnce(String password) throws SQLException {
    return connectOnce("root", password);
  }

  private Connection connectOnce(String user, String password) throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            "jdbc:mysql://%s:%d/?sslMode=DISABLED&allowLoadLocalInfile=true&socketTimeout=%d"
                .formatted(NodeCommand.LOOPBACK, service.port(), CONNECT_TIMEOUT.toMillis()),
            user,
            password);
    connection.setNetworkTimeout(Runnable::run, (int) STATEMENT_TIMEOUT.toMillis());
    return connection;
  }

  public void execute(String... statements) throws IOException, InterruptedException, SQLException {
    try (Connection connection = connect()) {
      Sql.execute(connection, statements);
    }
  }

  public List<List<String>> rows(String query)
      throws IOException, InterruptedException, SQLException {
    try (Connection connection = connect()) {
      return Sql.rows(connection, query);
    }
  }

  /** The first column of each row. */
  public List<String> column(String query) throws IOException, InterruptedException, SQLException {
    return rows(query).stream().map(List::getFirst).toList();
  }

  /** Leaves the cluster itself as it is. */
  @Override
  public void close() throws IOException {
    service.close();
  }
}
