package io.teraleaf.crds.maintenance;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.teraleaf.crds.Api;
import org.jspecify.annotations.Nullable;

/** Upkeep of one table that rolls over the leaves. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("tlim")
@Categories("teraleaf")
@JsonClassDescription(
    "Moves the boundary of a table's partial indexes, rebuilds indexes or optimizes the table, leaf by leaf.")
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.cluster")
@AdditionalPrinterColumn(name = "Table", jsonPath = ".spec.table")
@AdditionalPrinterColumn(
    name = "Succeeded",
    jsonPath = ".status.conditions[?(@.type==\"Succeeded\")].status")
@AdditionalPrinterColumn(
    name = "Reason",
    jsonPath = ".status.conditions[?(@.type==\"Succeeded\")].reason")
@AdditionalPrinterColumn(name = "Boundary", jsonPath = ".status.boundary")
@AdditionalPrinterColumn(name = "Next", jsonPath = ".status.nextRunTime")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class IndexMaintenance extends CustomResource<MaintenanceSpec, MaintenanceStatus>
    implements Namespaced {
  @Override
  @Required
  @JsonPropertyDescription(
      "What to do, and when. It has exactly one of advance, rebuild and optimize.")
  public MaintenanceSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @JsonPropertyDescription("How the last run went, or how far it is.")
  public @Nullable MaintenanceStatus getStatus() {
    return super.getStatus();
  }
}
