package io.teraleaf.e2e.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.Ports;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A Prometheus on loopback, which scrapes and evaluates every second. */
final class Prometheus implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What the Prometheus Operator puts before a PodMonitor's own relabelings. */
  private static final List<Map<String, Object>> USUAL_RELABELINGS =
      List.of(
          Map.of(
              "source_labels", List.of("__meta_kubernetes_namespace"), "target_label", "namespace"),
          Map.of("source_labels", List.of("__meta_kubernetes_pod_name"), "target_label", "pod"));

  private final HttpClient client =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final String address = NodeCommand.LOOPBACK + ":" + Ports.free();
  private final Process process;

  /** A process, with what Kubernetes's service discovery would tell of it if it were a pod. */
  record Target(String address, String namespace, String pod, Map<String, String> podLabels) {
    private Map<String, Object> toStaticConfig() {
      Map<String, String> labels = new TreeMap<>();
      labels.put("__meta_kubernetes_namespace", namespace);
      labels.put("__meta_kubernetes_pod_name", pod);
      podLabels.forEach((name, value) ->
          labels.put("__meta_kubernetes_pod_label_" + name.replaceAll("\\W", "_"), value));
      return Map.of("targets", List.of(address), "labels", labels);
    }
  }

  Prometheus(Path folder, JsonNode podMonitor, JsonNode rules, List<Target> targets)
      throws IOException, InterruptedException {
    Files.createDirectories(folder);
    Chart.YAML.writeValue(folder.resolve("rules.yaml").toFile(), rules);
    Chart.YAML.writeValue(
        folder.resolve("prometheus.yaml").toFile(),
        Map.of(
            "global", Map.of("scrape_interval", "1s", "evaluation_interval", "1s"),
            "rule_files", List.of("rules.yaml"),
            "scrape_configs", List.of(scrapeConfig(podMonitor, targets))));
    process =
        new ProcessBuilder(
                Tool.PROMETHEUS.require(),
                "--config.file=prometheus.yaml",
                "--storage.tsdb.path=data",
                "--web.listen-address=" + address)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> query("vector(1)").size() == 1);
    } catch (RuntimeException e) {
      close();
      throw new IOException(
          "Prometheus did not start:\n" + Files.readString(folder.resolve("log")), e);
    }
  }

  private static Map<String, Object> scrapeConfig(JsonNode podMonitor, List<Target> targets) {
    List<Object> relabelings = new ArrayList<>(USUAL_RELABELINGS);
    for (JsonNode rule : podMonitor.requiredAt("/spec/podMetricsEndpoints/0/relabelings")) {
      ObjectNode inSnakeCase = JSON.createObjectNode();
      rule.properties()
          .forEach(field ->
              inSnakeCase.set(
                  field.getKey().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT),
                  field.getValue()));
      relabelings.add(inSnakeCase);
    }
    return Map.of(
        "job_name",
        "nodes",
        "relabel_configs",
        relabelings,
        "static_configs",
        targets.stream().map(Target::toStaticConfig).toList());
  }

  /** The labels of each series in the answer whose value is a number. */
  List<Map<String, String>> query(String expression) throws IOException, InterruptedException {
    List<Map<String, String>> found = new ArrayList<>();
    for (JsonNode series :
        get("query?query=" + URLEncoder.encode(expression, UTF_8)).required("result")) {
      if (!series.at("/value/1").asText().matches("NaN|[+-]Inf")) {
        Map<String, String> labels = new TreeMap<>();
        series
            .required("metric")
            .properties()
            .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
        found.add(labels);
      }
    }
    return found;
  }

  List<String> labelValues(String expression, String label)
      throws IOException, InterruptedException {
    return query(expression).stream().map(labels -> labels.get(label)).distinct().toList();
  }

  /** Each alerting rule, with the outcome of its last evaluation. */
  List<JsonNode> rules() throws IOException, InterruptedException {
    return get("rules").findParents("health");
  }

  private JsonNode get(String path) throws IOException, InterruptedException {
    HttpResponse<String> response =
        client.send(
            HttpRequest.newBuilder(URI.create("http://" + address + "/api/v1/" + path)).build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException(path + " gave " + response.body());
    }
    return JSON.readTree(response.body()).required("data");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    client.close();
  }
}
