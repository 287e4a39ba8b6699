package io.teraleaf.e2e.kubernetes;

import io.fabric8.kubernetes.api.model.Namespace;
import io.teraleaf.e2e.kubernetes.local.LocalKubernetes;
import io.teraleaf.e2e.kubernetes.local.LocalNode;
import io.teraleaf.e2e.kubernetes.support.Clients;
import io.teraleaf.e2e.kubernetes.support.Tunnel;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A Kubernetes on which the operator runs, from its chart and this checkout's images. */
public final class Kubernetes implements AutoCloseable {
  private static final String PREFIX = "teraleaf-e2e-";

  private final Api api;
  private final Images images;
  private final Operator operator;
  private final Gateway gateway;
  private final List<TestNamespace> namespaces = new CopyOnWriteArrayList<>();
  private final @Nullable LocalKubernetes owned;

  private Kubernetes(Path kubeconfig, String registry, @Nullable LocalKubernetes owned)
      throws IOException, InterruptedException {
    this.owned = owned;
    api = new Api(kubeconfig, Clients.of(kubeconfig), LocalNode.behind(kubeconfig));
    images = Images.under(registry.isEmpty() ? Images.LOCAL_PREFIX : registry);
    if (api.localNode().isPresent()) {
      api.localNode().get().importImages();
    }
    // Helm lets the definitions, which stay, pass only to a release in the same namespace.
    TestNamespace home = new TestNamespace(api, PREFIX + "operator");
    operator = new Operator(api, home, images);
    if (owned == null) {
      clear();
      Waiting.until("the end of the last run's " + home.name(), () -> !home.exists());
    }
    namespaces.add(home.create());
    gateway = new Gateway(home, images);
    operator.install(Operator.chart());
  }

  /** The one that {@code ./dev e2e --kubeconfig} names, or else a new throwaway one. */
  public static Kubernetes open() throws IOException, InterruptedException {
    if (!givenKubeconfig().isEmpty()) {
      return new Kubernetes(
          Path.of(givenKubeconfig()), System.getProperty("teraleaf.registry", ""), null);
    }
    LocalKubernetes local = LocalKubernetes.start();
    try {
      return new Kubernetes(local.node().kubeconfig(), "", local);
    } catch (IOException | InterruptedException | RuntimeException e) {
      local.close();
      throw e;
    }
  }

  /** Why {@link #open} would fail. */
  public static Optional<String> obstacle() {
    return givenKubeconfig().isEmpty() ? LocalKubernetes.obstacle() : Optional.empty();
  }

  private static String givenKubeconfig() {
    return System.getProperty("teraleaf.kubeconfig", "");
  }

  public Api api() {
    return api;
  }

  public Images images() {
    return images;
  }

  public Operator operator() {
    return operator;
  }

  /** The node image under another name, to which a cluster can be upgraded. */
  public String nextNodeImage() throws IOException, InterruptedException {
    return gateway.imageByDigest();
  }

  public TestNamespace newNamespace(String purpose) throws IOException, InterruptedException {
    String suffix = Integer.toHexString(ThreadLocalRandom.current().nextInt(1 << 20));
    TestNamespace namespace = new TestNamespace(api, PREFIX + purpose + "-" + suffix).create();
    namespaces.add(namespace);
    return namespace;
  }

  /** A handle on a TeraleafCluster, which need not exist yet. */
  public DatabaseCluster cluster(TestNamespace namespace, String name)
      throws IOException, InterruptedException {
    return new DatabaseCluster(
        namespace, name, tunnelTo(name + "." + namespace.name() + ".svc", 3306));
  }

  /** A loopback port that leads to a host as pods know it. */
  public Tunnel tunnelTo(String host, int port) throws IOException, InterruptedException {
    return gateway.tunnelTo(host, port);
  }

  /** The pods, statuses, events and last log lines of all its namespaces. */
  public String describe() throws InterruptedException {
    StringBuilder text = new StringBuilder();
    for (TestNamespace namespace : namespaces) {
      if (namespace.exists()) {
        text.append(namespace.describe());
      }
    }
    return text.toString();
  }

  /** Removes what any run has made, except the resource definitions. */
  private void clear() throws IOException, InterruptedException {
    operator.uninstall();
    for (Namespace left :
        api.client().namespaces().withLabel(TestNamespace.LABEL).list().getItems()) {
      new TestNamespace(api, left.getMetadata().getName()).close();
    }
  }

  @Override
  public void close() throws IOException {
    try (owned) {
      if (owned == null) {
        clear();
      }
      api.client().close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
