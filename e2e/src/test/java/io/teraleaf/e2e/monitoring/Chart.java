package io.teraleaf.e2e.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.Checkout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a chart of this checkout renders in the namespace {@code shop}. */
record Chart(List<JsonNode> objects) {

  static final String NAMESPACE = "shop";
  static final YAMLMapper YAML = new YAMLMapper();

  /** The values are as for {@code --set}. */
  static Chart render(String name, String... values) throws IOException, InterruptedException {
    String text = template(name, values).succeed();
    return new Chart(YAML.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll());
  }

  static Program template(String name, String... values) throws IOException, InterruptedException {
    Program helm =
        Program.of(Tool.HELM.require(), "template", name, "--namespace=" + NAMESPACE)
            .with(Checkout.root().resolve("helm").resolve(name).toString());
    Stream.of(values).forEach(value -> helm.with("--set=" + value));
    return helm;
  }

  List<JsonNode> ofKind(String kind) {
    return objects.stream().filter(object -> object.path("kind").asText().equals(kind)).toList();
  }

  /** The PodMonitor that selects aggregators and leaves. */
  JsonNode nodeMonitor() {
    return ofKind("PodMonitor").stream()
        .filter(monitor ->
            monitor
                .at("/spec/selector/matchLabels/app.kubernetes.io~1name")
                .asText()
                .equals("teraleaf"))
        .findAny()
        .orElseThrow();
  }

  /** In the form of a Prometheus rule file. */
  JsonNode rules() {
    return ofKind("PrometheusRule").getFirst().required("spec");
  }

  List<JsonNode> alerts() {
    return rules().findParents("alert");
  }

  List<JsonNode> dashboards() throws IOException {
    List<JsonNode> dashboards = new ArrayList<>();
    for (JsonNode map : ofKind("ConfigMap")) {
      if (map.at("/metadata/labels/grafana_dashboard").asText().equals("1")) {
        for (JsonNode file : map.required("data")) {
          dashboards.add(new ObjectMapper().readTree(file.asText()));
        }
      }
    }
    return dashboards;
  }
}
