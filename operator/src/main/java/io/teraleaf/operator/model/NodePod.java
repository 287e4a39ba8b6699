package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.teraleaf.crds.cluster.ClientTls;
import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.crds.cluster.NodeGroup;
import io.teraleaf.crds.cluster.Scheduling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Builds the pod of a node, to the {@code restricted} Pod Security level. */
final class NodePod {
  private static final long USER = 10001;
  private static final String RESTART_TOKEN = "teraleaf.io/restart-token";

  /** A node takes up to 5 seconds for its clients and 20 to hand over, and then closes files. */
  private static final long GRACE_SECONDS = 60;

  private final Blueprint blueprint;
  private final Seat seat;
  private final ClusterSpec spec;
  private final NodeGroup group;
  private final Names names;

  NodePod(Blueprint blueprint, Seat seat) {
    this.blueprint = blueprint;
    this.seat = seat;
    spec = blueprint.cluster().getSpec();
    group = seat.role().of(spec);
    names = Names.of(blueprint.cluster());
  }

  Pod build(boolean founder) {
    Scheduling scheduling = group.scheduling();
    return new PodBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withHostname(seat.name())
        .withSubdomain(names.nodesService())
        .withAutomountServiceAccountToken(false)
        // A Service named teraleaf would otherwise set TERALEAF_PORT.
        .withEnableServiceLinks(false)
        .withTerminationGracePeriodSeconds(GRACE_SECONDS)
        .withImagePullSecrets(spec.imagePullSecrets())
        .withNodeSelector(scheduling.nodeSelector())
        .addToNodeSelector(blueprint.shape(seat.role()).nodeSelector())
        .withTolerations(scheduling.tolerations())
        .withAffinity(scheduling.affinity())
        .withTopologySpreadConstraints(spread())
        .withPriorityClassName(scheduling.priorityClassName())
        .withSecurityContext(podSecurity())
        .withVolumes(volumes())
        .withContainers(container(founder))
        .endSpec()
        .build();
  }

  private ObjectMeta metadata() {
    Map<String, String> labels = new TreeMap<>(group.podMetadata().labels());
    labels.putAll(names.labels(seat.role()));
    Map<String, String> annotations = new TreeMap<>(group.podMetadata().annotations());
    annotations.put(Names.IMAGE, blueprint.image());
    annotations.put(Names.TRUST, blueprint.trust());
    if (spec.restartToken() != null) {
      annotations.put(RESTART_TOKEN, spec.restartToken());
    }
    return Ownership.owned(blueprint.cluster(), seat.name())
        .withLabels(labels)
        .withAnnotations(annotations)
        .build();
  }

  private List<TopologySpreadConstraint> spread() {
    List<TopologySpreadConstraint> constraints =
        Objects.requireNonNullElseGet(
            group.scheduling().topologySpreadConstraints(),
            () -> List.of(preferApart("kubernetes.io/hostname"), preferApart(Names.ZONE_LABEL)));
    var own = new LabelSelectorBuilder().withMatchLabels(names.labels(seat.role())).build();
    return constraints.stream()
        .map(constraint ->
            constraint.getLabelSelector() == null
                ? constraint.edit().withLabelSelector(own).build()
                : constraint)
        .toList();
  }

  private static TopologySpreadConstraint preferApart(String key) {
    return new TopologySpreadConstraintBuilder()
        .withTopologyKey(key)
        .withMaxSkew(1)
        .withWhenUnsatisfiable("ScheduleAnyway")
        .build();
  }

  private static PodSecurityContext podSecurity() {
    return new PodSecurityContextBuilder()
        .withRunAsNonRoot(true)
        .withRunAsUser(USER)
        .withRunAsGroup(USER)
        .withFsGroup(USER)
        .withFsGroupChangePolicy("OnRootMismatch")
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .build();
  }

  private List<Volume> volumes() {
    List<Volume> volumes = new ArrayList<>();
    volumes.add(
        new VolumeBuilder()
            .withName("data")
            .withNewPersistentVolumeClaim(seat.name(), false)
            .build());
    volumes.add(new VolumeBuilder().withName("tmp").withNewEmptyDir().endEmptyDir().build());
    volumes.add(
        new VolumeBuilder()
            .withName("pod")
            .withNewDownwardAPI()
            .addNewItem()
            .withPath(NodeEnvironment.ZONE_FILE)
            .withNewFieldRef("v1", "metadata.annotations['" + Names.ZONE + "']")
            .endItem()
            .endDownwardAPI()
            .build());
    if (spec.tls().enabled()) {
      String secret = Objects.requireNonNullElse(spec.tls().secretName(), names.tlsSecret());
      volumes.add(secretVolume("tls", secret));
    }
    clientTls().ifPresent(tls -> volumes.add(secretVolume("client-tls", tls.secretName())));
    return volumes;
  }

  private static Volume secretVolume(String name, String secret) {
    return new VolumeBuilder()
        .withName(name)
        .withNewSecret()
        .withSecretName(secret)
        .withDefaultMode(0440)
        .endSecret()
        .build();
  }

  private Optional<ClientTls> clientTls() {
    return Optional.ofNullable(spec.clientTls()).filter(_ -> seat.role() == Role.AGGREGATOR);
  }

  private Container container(boolean founder) {
    ContainerBuilder container =
        new ContainerBuilder()
            .withName(Names.CONTAINER)
            .withImage(blueprint.image())
            .withImagePullPolicy(
                switch (spec.imagePullPolicy()) {
                  case ALWAYS -> "Always";
                  case IF_NOT_PRESENT -> "IfNotPresent";
                  case NEVER -> "Never";
                })
            .withArgs("start")
            .withEnv(NodeEnvironment.of(blueprint, seat, founder))
            .withResources(blueprint.shape(seat.role()).resources())
            .withPorts(port("node", Names.NODE_PORT), port("http", Names.HTTP_PORT))
            .withVolumeMounts(
                mount("data", NodeEnvironment.VOLUME),
                mount("tmp", "/tmp"),
                mount("pod", NodeEnvironment.POD_FOLDER))
            // Both ask only whether the process answers, which it does all through a recovery.
            .withStartupProbe(probe("/health/live", 1, 3, 900))
            .withLivenessProbe(probe("/health/live", 15, 15, 12))
            .withReadinessProbe(probe("/health/ready", 1, 3, 5))
            .withTerminationMessagePolicy("FallbackToLogsOnError")
            .withNewSecurityContext()
            .withAllowPrivilegeEscalation(false)
            .withReadOnlyRootFilesystem(true)
            .withNewCapabilities()
            .withDrop("ALL")
            .endCapabilities()
            .endSecurityContext();
    if (seat.role() == Role.AGGREGATOR) {
      container.addToPorts(port("mysql", Names.MYSQL_PORT));
    }
    if (spec.tls().enabled()) {
      container.addToVolumeMounts(mount("tls", NodeEnvironment.TLS_FOLDER));
    }
    if (clientTls().isPresent()) {
      container.addToPorts(port("https", Names.HTTPS_PORT));
      container.addToVolumeMounts(mount("client-tls", NodeEnvironment.CLIENT_TLS_FOLDER));
    }
    return container.build();
  }

  private static ContainerPort port(String name, int number) {
    return new ContainerPortBuilder().withName(name).withContainerPort(number).build();
  }

  private static VolumeMount mount(String name, String path) {
    return new VolumeMountBuilder().withName(name).withMountPath(path).build();
  }

  private static Probe probe(String path, int periodSeconds, int timeoutSeconds, int failures) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath(path)
        .withNewPort(Names.HTTP_PORT)
        .endHttpGet()
        .withPeriodSeconds(periodSeconds)
        .withTimeoutSeconds(timeoutSeconds)
        .withFailureThreshold(failures)
        .build();
  }
}
