package io.teraleaf.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Generates CRDs with Fabric8, and mends what its generator gets wrong for records. */
final class Definitions {
  private static final String QUANTITY = "^[0-9]{1,18}(\\.[0-9]{1,9})?([KMGTP]i|[mkMGTP])?$";

  private Definitions() {}

  static CustomResourceDefinition of(Class<? extends HasMetadata> kind, Path scratch)
      throws IOException {
    new CRDGenerator().inOutputDir(scratch.toFile()).customResourceClasses(kind).generate();
    String yaml =
        Files.readString(scratch.resolve(HasMetadata.getFullResourceName(kind) + "-v1.yml"));
    var definition = new KubernetesSerialization().unmarshal(yaml, CustomResourceDefinition.class);
    var version = definition.getSpec().getVersions().getFirst();
    List<String> declared =
        Arrays.stream(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
            .map(AdditionalPrinterColumn::name)
            .toList();
    version
        .getAdditionalPrinterColumns()
        .sort(Comparator.comparingInt(column -> declared.indexOf(column.getName())));
    JSONSchemaProps root = version.getSchema().getOpenAPIV3Schema();
    root.setDescription(kind.getAnnotation(JsonClassDescription.class).value());
    mend(root);
    bound(root.getProperties().get("spec"));
    return definition;
  }

  private static void mend(JSONSchemaProps field) {
    // A default of {} has been through the record, whose zeros would hide its fields' own defaults.
    if (field.getDefault() instanceof ObjectNode value) {
      value.removeIf(Definitions::isZero);
    }
    // A rule on a component is found on both its field and its accessor.
    field.setXKubernetesValidations(field.getXKubernetesValidations().stream().distinct().toList());
    field.getProperties().values().forEach(Definitions::mend);
    if (field.getItems() != null) {
      mend(field.getItems().getSchema());
    }
  }

  /** One resource that the operator cannot parse would stop its watch of all the others. */
  private static void bound(JSONSchemaProps field) {
    if (Boolean.TRUE.equals(field.getXKubernetesIntOrString())) {
      field.setPattern(QUANTITY);
    } else if ("integer".equals(field.getType())) {
      field.setMinimum(Objects.requireNonNullElse(field.getMinimum(), (double) Integer.MIN_VALUE));
      field.setMaximum(Objects.requireNonNullElse(field.getMaximum(), (double) Integer.MAX_VALUE));
    }
    field.getProperties().values().forEach(Definitions::bound);
    if (field.getItems() != null) {
      bound(field.getItems().getSchema());
    }
    if (field.getAdditionalProperties() != null
        && field.getAdditionalProperties().getSchema() != null) {
      bound(field.getAdditionalProperties().getSchema());
    }
  }

  private static boolean isZero(JsonNode value) {
    return (value.isBoolean() || value.isNumber()) && !value.asBoolean();
  }
}
