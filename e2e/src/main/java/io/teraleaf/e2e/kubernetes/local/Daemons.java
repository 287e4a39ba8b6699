package io.teraleaf.e2e.kubernetes.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.teraleaf.e2e.kubernetes.support.Toolbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The programs of a Kubernetes, and their settings. */
final class Daemons {
  /** These addresses are set aside for benchmarks, so that no real host has them. */
  static final String NODE_ADDRESS = "198.18.0.1";

  private static final String POD_RANGE = "198.18.16.0/20";
  private static final String SERVICE_RANGE = "198.18.32.0/20";
  private static final String API_SERVICE_ADDRESS = "198.18.32.1";
  private static final String KUBECONFIG = "--kubeconfig=kubeconfig";
  private static final List<String> FILES =
      List.of(
          "audit.yaml",
          "containerd.toml",
          "Corefile",
          "kubeconfig",
          "kubelet.yaml",
          "network.conflist",
          "users.csv");

  private final Enclosure enclosure;
  private final int apiPort;
  private final Map<String, String> values;

  /** Writes the settings into the folder that the enclosure works in. */
  Daemons(Enclosure enclosure, Path folder, Path logs, int apiPort) throws IOException {
    this.enclosure = enclosure;
    this.apiPort = apiPort;
    values =
        Map.of(
            "apiPort", Integer.toString(apiPort),
            "folder", folder.toString(),
            "logs", logs.toString(),
            "networkPlugins", Toolbox.networkPlugins().toString(),
            "nodeAddress", NODE_ADDRESS,
            "oomScore", Files.readAllLines(Path.of("/proc/self/oom_score_adj")).getFirst(),
            "pauseImage", PauseImage.NAME,
            "podRange", POD_RANGE,
            "token", UUID.randomUUID().toString());
    Files.createDirectory(folder.resolve("lib"));
    for (String file : FILES) {
      Files.writeString(folder.resolve(file), filledIn(file));
    }
  }

  /** Starts those that need no API server. */
  void launchFirst() throws IOException {
    enclosure.run(filledIn("enclose.sh"));
    enclosure.run(
        "openssl req -x509 -noenc -days 365 -newkey rsa:2048 -keyout api.key -out api.crt"
            + " -subj /CN=kubernetes -addext subjectAltName=DNS:kubernetes.default.svc,"
            + "IP:127.0.0.1,IP:"
            + API_SERVICE_ADDRESS);
    enclosure.launch("containerd", "--config=containerd.toml");
    enclosure.launch("etcd", "--data-dir=/run/etcd");
    enclosure.launch(
        "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        "--advertise-address=" + NODE_ADDRESS,
        "--secure-port=" + apiPort,
        "--tls-cert-file=api.crt",
        "--tls-private-key-file=api.key",
        "--token-auth-file=users.csv",
        "--authorization-mode=RBAC",
        // The strictest setting for an operator's rights, and the default of some distributions.
        "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
        "--disable-admission-plugins=TaintNodesByCondition",
        "--audit-policy-file=audit.yaml",
        "--audit-log-path=" + LocalNode.AUDIT_LOG,
        "--service-account-issuer=https://kubernetes.default.svc",
        "--service-account-key-file=api.crt",
        "--service-account-signing-key-file=api.key",
        "--service-cluster-ip-range=" + SERVICE_RANGE,
        "--kubelet-preferred-address-types=InternalIP");
  }

  void launchRest() throws IOException {
    enclosure.launch(
        "kube-controller-manager",
        KUBECONFIG,
        "--leader-elect=false",
        "--secure-port=0",
        // So a test can add Nodes that have no kubelet.
        "--controllers=*,-node-lifecycle-controller,-taint-eviction-controller",
        "--flex-volume-plugin-dir=/run/volume-plugins",
        "--root-ca-file=api.crt",
        "--service-account-private-key-file=api.key");
    enclosure.launch("kube-scheduler", KUBECONFIG, "--leader-elect=false", "--secure-port=0");
    enclosure.launch(
        "kubelet",
        KUBECONFIG,
        "--config=kubelet.yaml",
        "--hostname-override=" + LocalNode.NAME,
        "--node-ip=" + NODE_ADDRESS,
        "--node-labels=topology.kubernetes.io/zone=" + LocalNode.ZONE);
    enclosure.launch(
        "kube-proxy",
        KUBECONFIG,
        "--hostname-override=" + LocalNode.NAME,
        "--cluster-cidr=" + POD_RANGE,
        // Zero leaves the machine's connection tracking as it is.
        "--conntrack-max-per-core=0",
        "--conntrack-tcp-timeout-close-wait=0",
        "--conntrack-tcp-timeout-established=0");
    enclosure.launch("coredns", "-conf=Corefile");
  }

  private String filledIn(String resource) throws IOException {
    try (InputStream template = requireNonNull(Daemons.class.getResourceAsStream(resource))) {
      String text = new String(template.readAllBytes(), UTF_8);
      for (Map.Entry<String, String> value : values.entrySet()) {
        text = text.replace("${" + value.getKey() + "}", value.getValue());
      }
      return text;
    }
  }
}
