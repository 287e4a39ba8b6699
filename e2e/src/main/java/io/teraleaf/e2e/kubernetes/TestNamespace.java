package io.teraleaf.e2e.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.NamespacedKubernetesClient;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A namespace that admits only {@code restricted} pods, and is deleted with all in it. */
public final class TestNamespace implements AutoCloseable {
  static final String LABEL = "e2e.teraleaf.io/disposable";

  private static final ObjectMapper YAML = new YAMLMapper();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int LOG_LINES = 60;

  private final Api api;
  private final String name;
  private final KubernetesClient client;

  TestNamespace(Api api, String name) {
    this.api = api;
    this.name = name;
    client = api.client().adapt(NamespacedKubernetesClient.class).inNamespace(name);
  }

  TestNamespace create() throws IOException, InterruptedException {
    api.client()
        .resource(
            new NamespaceBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels(LABEL, "true")
                .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                .endMetadata()
                .build())
        .serverSideApply();
    Waiting.until(
        "a service account in " + name,
        () -> client.serviceAccounts().withName("default").get() != null);
    return this;
  }

  public String name() {
    return name;
  }

  /** A client whose calls apply to this namespace. */
  public KubernetesClient client() {
    return client;
  }

  /** Gives the output, and fails with it unless the command succeeds. */
  public String kubectl(String... arguments) throws IOException, InterruptedException {
    return Programs.outputOf(command("kubectl", arguments));
  }

  public String helm(String... arguments) throws IOException, InterruptedException {
    return Programs.outputOf(command("helm", arguments));
  }

  List<String> command(String program, String... arguments) {
    List<String> words = api.command(program, "--namespace=" + name);
    Collections.addAll(words, arguments);
    return words;
  }

  /** Runs {@code kubectl apply} on the text. */
  public String apply(String yaml, String... options) throws IOException, InterruptedException {
    Path file = Files.writeString(Files.createTempFile("teraleaf", ".yaml"), withOwnWarmUp(yaml));
    try {
      List<String> words = command("kubectl", "apply", "--filename=" + file);
      Collections.addAll(words, options);
      return Programs.outputOf(words);
    } finally {
      Files.delete(file);
    }
  }

  /** Clusters inherit this process's setting, as the nodes that it starts itself do. */
  private static String withOwnWarmUp(String yaml) throws IOException {
    String warmUp = System.getenv(NodeCommand.WARM_UP);
    if (warmUp == null || !yaml.contains("kind: TeraleafCluster\n")) {
      return yaml;
    }
    StringBuilder documents = new StringBuilder();
    try (MappingIterator<JsonNode> all = YAML.readerFor(JsonNode.class).readValues(yaml)) {
      for (JsonNode document : all.readAll()) {
        if (document.path("kind").asText().equals("TeraleafCluster")) {
          document.withObject("/spec/settings").put("warmUp", warmUp);
        }
        documents.append(YAML.writeValueAsString(document));
      }
    }
    return documents.toString();
  }

  /**
   * One of the operator's resources, or a missing node.
   *
   * @param plural as in {@code teraleafclusters}
   */
  public JsonNode get(String plural, String resource) throws IOException {
    String text =
        client.raw(
            "/apis/teraleaf.io/v1alpha1/namespaces/%s/%s/%s".formatted(name, plural, resource));
    return text == null ? MissingNode.getInstance() : JSON.readTree(text);
  }

  /** Merges YAML into a resource's spec. A null removes a field. */
  public void editSpec(String plural, String resource, String yaml)
      throws IOException, InterruptedException {
    JsonNode patch = JSON.createObjectNode().set("spec", YAML.readTree(yaml));
    kubectl("patch", plural, resource, "--type=merge", "--patch=" + patch);
  }

  public Pod awaitReady(String pod) throws IOException, InterruptedException {
    return Waiting.until(
        pod + " to be ready", () -> client.pods().withName(pod).require(), Readiness::isPodReady);
  }

  /**
   * Ends a pod's process as a crash would, and returns once Kubernetes knows. On a Kubernetes that
   * is not the throwaway one, the nearest thing is to delete the pod with a second's grace.
   */
  public void kill(String pod) throws IOException, InterruptedException {
    Pod running =
        Waiting.until(
            pod + " to run",
            () -> client.pods().withName(pod).require(),
            seen -> containerOf(seen).getState().getRunning() != null);
    String container = containerOf(running).getContainerID();
    if (api.localNode().isPresent()) {
      api.localNode().get().kill(container);
    } else {
      client.resource(running).withGracePeriod(1).delete();
    }
    Waiting.until(
        "the end of " + pod,
        () -> {
          Pod now = client.pods().withName(pod).get();
          return now == null
              || !container.equals(containerOf(now).getContainerID())
              || containerOf(now).getState().getRunning() == null;
        });
  }

  private static ContainerStatus containerOf(Pod pod) {
    return pod.getStatus().getContainerStatuses().getFirst();
  }

  /** What a person would look at first after a failure. */
  String describe() throws InterruptedException {
    StringBuilder text = new StringBuilder("=== Namespace " + name + "\n");
    List<String> questions = new ArrayList<>();
    questions.add("get pods,persistentvolumeclaims --output=wide");
    questions.add("get teraleafclusters --output=jsonpath={.items[*].status}");
    questions.add("events --types=Warning");
    for (Pod pod : client.pods().list().getItems()) {
      questions.add("logs --tail=" + LOG_LINES + " " + pod.getMetadata().getName());
    }
    for (String question : questions) {
      text.append("--- kubectl ").append(question).append('\n');
      try {
        List<String> lines = kubectl(question.split(" ", -1)).lines().toList();
        lines.stream()
            .skip(Math.max(0, lines.size() - LOG_LINES))
            .forEach(line -> text.append(line).append('\n'));
      } catch (IOException e) {
        text.append(e.getMessage());
      }
    }
    return text.toString();
  }

  boolean exists() {
    return client.namespaces().withName(name).get() != null;
  }

  /** Returns once its pods have left the processors to the next test. */
  @Override
  public void close() throws IOException {
    client.namespaces().withName(name).delete();
    client.pods().withGracePeriod(1).delete();
    try {
      Waiting.until(
          "the pods of " + name + " to go", () -> client.pods().list().getItems().isEmpty());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
