package io.teraleaf.e2e.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The operator's Helm release. */
public final class Operator {
  public static final String RELEASE = "teraleaf-operator";

  private static final Pattern PEAK_MEMORY = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  private final Api api;
  private final TestNamespace home;
  private final Images images;

  Operator(Api api, TestNamespace home, Images images) {
    this.api = api;
    this.home = home;
    this.images = images;
  }

  public static Path chart() {
    return Checkout.root().resolve("helm/teraleaf-operator");
  }

  public TestNamespace namespace() {
    return home;
  }

  /**
   * Installs or upgrades the release, and waits until it runs.
   *
   * @param values as for {@code --set}. All others return to their defaults
   */
  public void install(Path chart, String... values) throws IOException, InterruptedException {
    List<String> words =
        home.command("helm", "upgrade", "--install", "--reset-values", RELEASE, chart.toString());
    Stream.concat(images.chartValues().stream(), Stream.of(values))
        .forEach(value -> words.add("--set=" + value));
    Programs.outputOf(words);
    home.kubectl("rollout", "status", "deployment/" + RELEASE, "--timeout=4m");
    Waiting.until("one operator", this::pods, pods -> pods.size() == 1);
  }

  public void uninstall() throws IOException, InterruptedException {
    home.helm("uninstall", "--ignore-not-found", RELEASE);
    Waiting.until("the operator to go", this::pods, List::isEmpty);
  }

  /** Ends it as a crash would. Kubernetes starts it again. */
  public void kill() throws IOException, InterruptedException {
    home.kill(podName());
  }

  /** The most memory that its present process has had resident. */
  public long peakMemoryBytes() throws IOException, InterruptedException {
    String status = home.kubectl("exec", podName(), "--", "cat", "/proc/1/status");
    return Long.parseLong(Programs.find(PEAK_MEMORY, status)) * 1024;
  }

  /** Its metrics in Prometheus's text format. */
  public String metrics() throws IOException, InterruptedException {
    return api.kubectl(
        "get",
        "--raw=/api/v1/namespaces/%s/pods/%s:8080/proxy/metrics".formatted(home.name(), podName()));
  }

  /** The audit events of its present pod's requests, where the Kubernetes is the throwaway one. */
  public Optional<List<JsonNode>> requests() throws IOException, InterruptedException {
    if (api.localNode().isEmpty()) {
      return Optional.empty();
    }
    String pod = pod().getMetadata().getUid();
    return Optional.of(
        api.localNode().get().audit().stream()
            .filter(event ->
                event
                    .at("/user/extra/authentication.kubernetes.io~1pod-uid/0")
                    .asText()
                    .equals(pod))
            .toList());
  }

  private String podName() throws IOException, InterruptedException {
    return pod().getMetadata().getName();
  }

  private Pod pod() throws IOException, InterruptedException {
    return Waiting.until("one operator", this::pods, pods -> pods.size() == 1).getFirst();
  }

  private List<Pod> pods() {
    return home.client().pods().withLabel("app.kubernetes.io/name", RELEASE).list().getItems();
  }
}
