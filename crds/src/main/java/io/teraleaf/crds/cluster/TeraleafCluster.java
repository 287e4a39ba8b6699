package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.teraleaf.crds.Api;
import org.jspecify.annotations.Nullable;

/** A database cluster. The longest name leaves room for {@code -aggregator-8} in a host name. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("tlc")
@Categories("teraleaf")
@JsonClassDescription("A Teraleaf database: its aggregators, its leaves and their volumes.")
@ValidationRule(
    value = "size(self.metadata.name) <= 50",
    message = "the name may have at most 50 characters, as it is a part of host names")
@ValidationRule(
    value = "self.metadata.name.matches('^[a-z][-a-z0-9]*$')",
    message = "the name must start with a letter and have no dots, as it names a Service")
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
    name = "Activity",
    jsonPath = ".status.conditions[?(@.type==\"Progressing\")].reason")
@AdditionalPrinterColumn(
    name = "Health",
    jsonPath = ".status.conditions[?(@.type==\"Degraded\")].reason")
@AdditionalPrinterColumn(
    name = "Aggregators",
    jsonPath = ".status.readyAggregators",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Leaves",
    jsonPath = ".status.readyLeaves",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Image", jsonPath = ".status.image", priority = 1)
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class TeraleafCluster extends CustomResource<ClusterSpec, ClusterStatus>
    implements Namespaced {
  @Override
  @Default("{}")
  @JsonPropertyDescription("What the cluster is to be. Every field is optional.")
  public ClusterSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @JsonPropertyDescription("What the operator last saw.")
  public @Nullable ClusterStatus getStatus() {
    return super.getStatus();
  }
}
