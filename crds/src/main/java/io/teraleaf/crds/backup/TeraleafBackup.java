package io.teraleaf.crds.backup;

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

/** Backups of a cluster. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("tlb")
@Categories("teraleaf")
@JsonClassDescription(
    "Backs a cluster's databases up to S3, once or on a schedule. Deleting it deletes no backup.")
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.cluster")
@AdditionalPrinterColumn(
    name = "Succeeded",
    jsonPath = ".status.conditions[?(@.type==\"Succeeded\")].status")
@AdditionalPrinterColumn(
    name = "Reason",
    jsonPath = ".status.conditions[?(@.type==\"Succeeded\")].reason")
@AdditionalPrinterColumn(
    name = "Last success",
    jsonPath = ".status.lastSuccessTime",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Next", jsonPath = ".status.nextRunTime")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class TeraleafBackup extends CustomResource<BackupSpec, BackupStatus>
    implements Namespaced {
  @Override
  @Required
  @JsonPropertyDescription("What to back up, where to, and when.")
  public BackupSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @JsonPropertyDescription("How the last run went.")
  public @Nullable BackupStatus getStatus() {
    return super.getStatus();
  }
}
