package io.teraleaf.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Makes resources from YAML, with the defaults that the API server would take from the CRD. */
public final class Specs {
  private static final ObjectMapper YAML =
      YAMLMapper.builder()
          .withConfigOverride(ArrayNode.class, lists -> lists.setMergeable(false))
          .build();
  private static final JsonNode SCHEMA =
      read(Path.of("../crds/generated/teraleafclusters.teraleaf.io.yaml"))
          .at("/spec/versions/0/schema/openAPIV3Schema");

  private Specs() {}

  /**
   * A cluster named {@code db}, whose spec is the given flow mappings, merged in order as by
   * kubectl patch.
   */
  public static TeraleafCluster cluster(String... edits) {
    try {
      JsonNode resource =
          YAML.readTree("{metadata: {name: db, namespace: test, uid: u1, generation: 1}}");
      for (String edit : edits) {
        resource = YAML.readerForUpdating(resource).readValue("{spec: {" + edit + "}}");
      }
      return complete(resource);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails on a field that the types lack. */
  public static TeraleafCluster example(Path file) {
    return complete(read(file));
  }

  private static TeraleafCluster complete(JsonNode resource) {
    fillDefaults(resource, SCHEMA);
    return YAML.convertValue(resource, TeraleafCluster.class);
  }

  private static void fillDefaults(JsonNode value, JsonNode schema) {
    if (value instanceof ObjectNode object) {
      for (var field : schema.path("properties").properties()) {
        if (!object.has(field.getKey()) && field.getValue().has("default")) {
          object.set(field.getKey(), field.getValue().get("default").deepCopy());
        }
        fillDefaults(object.path(field.getKey()), field.getValue());
      }
    } else if (value.isArray()) {
      value.forEach(item -> fillDefaults(item, schema.path("items")));
    }
  }

  private static JsonNode read(Path file) {
    try {
      return YAML.readTree(file.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
