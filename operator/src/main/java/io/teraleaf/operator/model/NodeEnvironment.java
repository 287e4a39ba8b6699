package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.teraleaf.crds.cluster.ClientTls;
import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.crds.cluster.S3Settings;
import io.teraleaf.crds.cluster.Settings;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The environment variables of a node's container, which stand for its flags. */
final class NodeEnvironment {
  static final String VOLUME = "/var/lib/teraleaf";
  static final String TLS_FOLDER = "/etc/teraleaf/tls";
  static final String CLIENT_TLS_FOLDER = "/etc/teraleaf/client-tls";
  static final String CLIENT_CERTIFICATE = "TERALEAF_TLS_CERT";
  static final String POD_FOLDER = "/etc/teraleaf/pod";
  static final String ZONE_FILE = "zone";

  private final List<EnvVar> variables = new ArrayList<>();

  private NodeEnvironment() {}

  static List<EnvVar> of(Blueprint blueprint, Seat seat, boolean founder) {
    ClusterSpec spec = blueprint.cluster().getSpec();
    Names names = Names.of(blueprint.cluster());
    NodeEnvironment environment = new NodeEnvironment();
    environment.variables.addAll(seat.role().of(spec).env());
    environment.addIdentity(names, seat, founder);
    // A leaf has no logins, so a new password need not restart it.
    environment.secret(
        Credentials.PASSWORD_VARIABLE,
        names,
        seat.role() == Role.LEAF ? Credentials.CLUSTER_SECRET_KEY : blueprint.passwordKey());
    environment.secret("TERALEAF_CLUSTER_SECRET", names, Credentials.CLUSTER_SECRET_KEY);
    if (spec.tls().enabled()) {
      environment.set("TERALEAF_NODE_TLS_CERT", TLS_FOLDER + "/tls.crt");
      environment.set("TERALEAF_NODE_TLS_KEY", TLS_FOLDER + "/tls.key");
      environment.set("TERALEAF_NODE_TLS_CA", TLS_FOLDER + "/ca.crt");
    }
    environment.addSettings(spec.settings(), seat.role(), blueprint.shape(seat.role()));

    S3Settings s3 = spec.s3();
    if (s3 != null && seat.role() == Role.AGGREGATOR) {
      environment.addS3(s3);
    }
    if (seat.role() == Role.AGGREGATOR) {
      environment.addConsoleHosts(blueprint.cluster());
    }
    ClientTls clientTls = spec.clientTls();
    if (clientTls != null && seat.role() == Role.AGGREGATOR) {
      environment.set(CLIENT_CERTIFICATE, CLIENT_TLS_FOLDER + "/tls.crt");
      environment.set("TERALEAF_TLS_KEY", CLIENT_TLS_FOLDER + "/tls.key");
      environment.set("TERALEAF_REQUIRE_TLS", clientTls.required());
    }
    return environment.variables;
  }

  private void addIdentity(Names names, Seat seat, boolean founder) {
    set("TERALEAF_ROLE", seat.role().label());
    // The root of a volume may hold lost+found.
    set("TERALEAF_DATA", VOLUME + "/data");
    set("TERALEAF_BIND", "0.0.0.0");
    set("TERALEAF_ADVERTISE", seat.host());
    set("TERALEAF_ZONE_FILE", POD_FOLDER + "/" + ZONE_FILE);
    from("TERALEAF_HOST_NAME", new EnvVarSourceBuilder().withNewFieldRef("v1", "spec.nodeName"));
    from(
        "TERALEAF_JOIN",
        new EnvVarSourceBuilder()
            .withNewConfigMapKeyRef(
                founder ? Fixtures.FOUNDER_JOIN_KEY : Fixtures.JOIN_KEY, names.configMap(), false));
  }

  private void addConsoleHosts(TeraleafCluster cluster) {
    String service = Names.of(cluster).consoleService();
    String qualified = service + "." + cluster.getMetadata().getNamespace();
    List<String> hosts = new ArrayList<>(cluster.getSpec().consoleHosts());
    Collections.addAll(
        hosts, service, qualified, qualified + ".svc", qualified + ".svc.cluster.local");
    set("TERALEAF_CONSOLE_HOSTS", String.join(",", hosts));
  }

  private void addSettings(Settings settings, Role role, PodShape shape) {
    List<String> options = new ArrayList<>(shape.javaOptions());
    options.add(heapOption(shape.resources(), settings.heapPercent()));
    Optional.ofNullable(settings.javaOptions()).ifPresent(options::add);
    set("TERALEAF_JAVA_OPTS", String.join(" ", options));
    set("TERALEAF_WARM_UP", settings.warmUp());
    if (role == Role.AGGREGATOR) {
      set("TERALEAF_REDUNDANCY_DELAY", settings.redundancyDelay());
    } else {
      set("TERALEAF_SCAN_THREADS", settings.scanThreads());
      set("TERALEAF_SEGMENT_ROWS", settings.segmentRows());
      set("TERALEAF_BUFFER_ROWS", settings.bufferRows());
      set("TERALEAF_ROWSTORE_PERCENT", settings.rowstorePercent());
    }
  }

  private void addS3(S3Settings s3) {
    set("TERALEAF_S3_ENDPOINT", s3.endpoint());
    set("TERALEAF_S3_REGION", s3.region());
    from(
        "TERALEAF_S3_ACCESS_KEY",
        new EnvVarSourceBuilder()
            .withNewSecretKeyRef(S3Settings.ACCESS_KEY, s3.secretName(), false));
    from(
        "TERALEAF_S3_SECRET_KEY",
        new EnvVarSourceBuilder()
            .withNewSecretKeyRef(S3Settings.SECRET_KEY, s3.secretName(), false));
  }

  /** The JVM sees a container's limit, but without one it would take its share of the host. */
  private static String heapOption(ResourceRequirements resources, int percent) {
    Quantity memory =
        resources.getLimits().getOrDefault("memory", resources.getRequests().get("memory"));
    return memory == null
        ? "-XX:MaxRAMPercentage=" + percent
        : "-Xmx" + (memory.getNumericalAmount().longValue() >> 20) * percent / 100 + "m";
  }

  private void set(String name, @Nullable Object value) {
    if (value != null) {
      variables.add(new EnvVarBuilder().withName(name).withValue(value.toString()).build());
    }
  }

  private void secret(String name, Names names, String key) {
    from(name, new EnvVarSourceBuilder().withNewSecretKeyRef(key, names.nodeSecret(), false));
  }

  private void from(String name, EnvVarSourceBuilder source) {
    variables.add(new EnvVarBuilder().withName(name).withValueFrom(source.build()).build());
  }
}
