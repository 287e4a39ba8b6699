package io.teraleaf.crds;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the reference of the CRDs in Markdown. Types of Kubernetes itself are not unfolded. */
final class Reference {
  private final StringBuilder text = new StringBuilder();
  private final List<String> rules = new ArrayList<>();

  static String of(List<CustomResourceDefinition> definitions) {
    Reference reference = new Reference();
    reference.text.append(
        """
        # Resource reference

        The resources of `%s/%s`. This page and [the CRDs](../crds/generated) are generated from
        the types in `crds` by `./mvnw -pl crds test -Dcrds.update`.
        """
            .formatted(Api.GROUP, Api.VERSION));
    definitions.forEach(reference::addKind);
    return reference.text.toString();
  }

  private void addKind(CustomResourceDefinition definition) {
    JSONSchemaProps root =
        definition.getSpec().getVersions().getFirst().getSchema().getOpenAPIV3Schema();
    text.append("\n## %s\n\n".formatted(definition.getSpec().getNames().getKind()));
    if (root.getDescription() != null) {
      text.append(root.getDescription()).append("\n\n");
    }
    text.append("| Field | Values | Default | Meaning |\n|---|---|---|---|\n");
    rules.clear();
    addRules("metadata", root);
    addFields("", root);
    if (!rules.isEmpty()) {
      text.append("\nThe API server also checks these rules.\n\n| On | Rule |\n|---|---|\n");
      rules.forEach(text::append);
    }
  }

  private void addFields(String prefix, JSONSchemaProps parent) {
    parent
        .getProperties()
        .forEach((name, field) -> {
          if (field.getDescription() == null) {
            return;
          }
          String path = prefix + name;
          text.append(
              "| `%s` | %s | %s | %s |\n"
                  .formatted(
                      path,
                      escape(values(field)),
                      parent.getRequired().contains(name) ? "required" : defaultOf(field),
                      escape(field.getDescription())));
          addRules(path, field);
          addFields(path + ".", field);
          if (field.getItems() != null) {
            addFields(path + "[].", field.getItems().getSchema());
          }
        });
  }

  private void addRules(String path, JSONSchemaProps field) {
    field
        .getXKubernetesValidations()
        .forEach(rule -> rules.add("| `%s` | %s |\n".formatted(path, escape(rule.getMessage()))));
  }

  private static String values(JSONSchemaProps field) {
    if (!field.getEnum().isEmpty()) {
      return field.getEnum().stream()
          .map(value -> "`" + value.asText() + "`")
          .collect(Collectors.joining(", "));
    }
    if (field.getMinimum() != null && field.getMaximum() != null) {
      return field.getMinimum().longValue() + " to " + field.getMaximum().longValue();
    }
    return field.getType();
  }

  private static String defaultOf(JSONSchemaProps field) {
    JsonNode value = field.getDefault();
    if (value == null || (value.isContainerNode() && value.isEmpty())) {
      return "";
    }
    return "`"
        + value
            .toString()
            .replace("\"", "")
            .replace(":", value.isObject() ? ": " : ":")
            .replace(",", ", ")
        + "`";
  }

  private static String escape(String cell) {
    return cell.replace("|", "\\|").replace("*", "\\*");
  }
}
