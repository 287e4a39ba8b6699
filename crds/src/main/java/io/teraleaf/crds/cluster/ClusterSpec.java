package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a cluster is to be. */
@ValidationRule(
    value = "!has(self.copies) || self.copies <= self.leaves.count",
    message = "copies must not exceed leaves.count, as no leaf holds two copies of a partition")
@ValidationRule(
    value =
        "!has(self.downtimePolicy) || self.downtimePolicy == 'Allow' || !has(self.tls) || self.tls == oldSelf.tls",
    message = "a change of tls restarts all nodes together, so it needs downtimePolicy: Allow")
@ValidationRule(value = "!has(self.restore) || has(self.s3)", message = "restore needs s3")
@ValidationRule(
    value = "!has(self.restore) || has(oldSelf.restore)",
    message = "restore is for a new cluster: use RESTORE DATABASE in one that exists")
public record ClusterSpec(
    @JsonPropertyDescription(
            "The nodes' image. Unset, it is status.image, so a new operator changes nothing.")
        @Pattern("^\\S+$")
        @Nullable String image,
    @JsonPropertyDescription("When the kubelet pulls the image.") @Default("IfNotPresent")
        PullPolicy imagePullPolicy,
    @JsonPropertyDescription("Secrets for pulling the image, as in a Pod.") @Default("[]")
        List<LocalObjectReference> imagePullSecrets,
    @JsonPropertyDescription("The nodes that serve clients and keep the catalog.") @Default("{}")
        Aggregators aggregators,
    @JsonPropertyDescription("The nodes that hold and scan the rows.") @Default("{}") Leaves leaves,
    @JsonPropertyDescription(
            "Copies of each partition, which the operator sets on every database. Unset, each database keeps its own REPLICAS: by default 2, or 1 with a single leaf.")
        @Min(1)
        @Max(5)
        @Nullable Integer copies,
    @JsonPropertyDescription(
            "Settings of the engine. A change restarts the nodes that it concerns.")
        @Default("{}")
        Settings settings,
    @JsonPropertyDescription("The Service for MySQL clients, which has the cluster's name.")
        @Default("{}")
        ClientService service,
    @JsonPropertyDescription("Mutual TLS between nodes. A change restarts all of them together.")
        @Default("{}")
        Tls tls,
    @JsonPropertyDescription(
            "TLS for MySQL clients and the console. A change restarts the aggregators.")
        @Nullable ClientTls clientTls,
    @JsonPropertyDescription(
            "Host names that the console answers to beside those of its Service, such as an Ingress's. A name may begin with a wildcard. A change restarts the aggregators.")
        @Default("[]")
        @Size(max = 32)
        List<@Pattern("^(\\*\\.)?[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?$") String>
            consoleHosts,
    @JsonPropertyDescription("Databases to create if they are missing. None is ever dropped.")
        @Default("[]")
        @Size(max = 256)
        List<DeclaredDatabase> databases,
    @JsonPropertyDescription("Accounts and their privileges. One that is taken out is dropped.")
        @Default("[]")
        @Size(max = 64)
        List<DeclaredUser> users,
    @JsonPropertyDescription(
            "The S3 service for backups and restores. A change restarts the aggregators.")
        @Nullable S3Settings s3,
    @JsonPropertyDescription("Backups that a new cluster restores once, before it is first ready.")
        @Nullable Restore restore,
    @JsonPropertyDescription("Stops all pods and keeps the volumes.") @Default("false")
        boolean hibernate,
    @JsonPropertyDescription(
            "The operator changes nothing, not even to replace a pod, and only reports.")
        @Default("false")
        boolean paused,
    @JsonPropertyDescription("Any new value restarts each pod once, one at a time.")
        @Size(max = 256)
        @Nullable String restartToken,
    @JsonPropertyDescription(
            "Whether a restart goes ahead if it must interrupt service, as with one aggregator or one copy.")
        @Default("Allow")
        DowntimePolicy downtimePolicy,
    @JsonPropertyDescription("Whether the claims and the generated Secrets outlive this resource.")
        @Default("Retain")
        DeletionPolicy deletionPolicy) {

  /** As in a container. */
  public enum PullPolicy {
    @JsonProperty("Always")
    ALWAYS,
    @JsonProperty("IfNotPresent")
    IF_NOT_PRESENT,
    @JsonProperty("Never")
    NEVER
  }

  /** What becomes of a restart for which no other node can stand in. */
  public enum DowntimePolicy {
    @JsonProperty("Allow")
    ALLOW,
    @JsonProperty("Wait")
    WAIT
  }

  /** What becomes of the data when the resource is deleted. */
  public enum DeletionPolicy {
    @JsonProperty("Retain")
    RETAIN,
    @JsonProperty("Delete")
    DELETE
  }
}
