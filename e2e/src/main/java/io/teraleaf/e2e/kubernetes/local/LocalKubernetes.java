package io.teraleaf.e2e.kubernetes.local;

import com.sun.security.auth.module.UnixSystem;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.teraleaf.e2e.kubernetes.support.Clients;
import io.teraleaf.e2e.kubernetes.support.Toolbox;
import io.teraleaf.e2e.kubernetes.support.Tunnel;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * A real Kubernetes that ends with this JVM. Only its API server can be reached from the machine,
 * on loopback, and its pods reach nothing outside. Its logs go to {@code target/kubernetes-logs}.
 */
public final class LocalKubernetes implements AutoCloseable {
  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
  private final Path folder;

  private LocalKubernetes(Path folder) {
    this.folder = folder;
    parts.push(() -> Folders.delete(folder));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Why this machine cannot run one. */
  public static Optional<String> obstacle() {
    if (!Cgroups.areOfVersionOne() || new UnixSystem().getUid() != 0) {
      return Optional.of("A throwaway Kubernetes needs root on Linux, with version 1 of cgroups.");
    }
    return Toolbox.hasServers()
        ? Optional.empty()
        : Optional.of("A throwaway Kubernetes needs what e2e/install-kubernetes fetches.");
  }

  public static LocalKubernetes start() throws IOException, InterruptedException {
    LocalKubernetes kubernetes =
        new LocalKubernetes(Files.createTempDirectory("teraleaf-kubernetes"));
    try {
      kubernetes.boot();
      return kubernetes;
    } catch (IOException | InterruptedException | RuntimeException e) {
      kubernetes.close();
      throw e;
    }
  }

  public LocalNode node() {
    return new LocalNode(folder);
  }

  private void boot() throws IOException, InterruptedException {
    Path logs = Checkout.root().resolve("target/kubernetes-logs").resolve(folder.getFileName());
    Files.createDirectories(logs);
    Cgroups cgroups = own(new Cgroups(folder.getFileName().toString()));
    Enclosure enclosure = own(new Enclosure(cgroups, folder, logs));
    LocalNode node = LocalNode.of(enclosure, folder);
    // With the same port on both sides, one kubeconfig serves inside and outside.
    int port = Ports.free();
    own(new Tunnel(Ports.occupy(port), node.entrance(), NodeCommand.LOOPBACK, port));
    Daemons daemons = new Daemons(enclosure, folder, logs, port);
    daemons.launchFirst();
    Waiting.until("containerd, which logs to " + logs, node::takesImages);
    node.importImage(PauseImage.writeInto(folder));
    KubernetesClient client = own(Clients.of(node.kubeconfig()));
    Waiting.until(
        "the API server, which logs to " + logs, () -> "ok".equals(client.raw("/readyz")));
    daemons.launchRest();
    own(new FolderProvisioner(client, folder.resolve("volumes")));
    Waiting.until(
        "the kubelet and the controllers, which log to " + logs,
        () ->
            client.nodes().withName(LocalNode.NAME).isReady()
                && client.serviceAccounts().inNamespace("default").withName("default").get()
                    != null);
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        System.err.println("Something is left of the Kubernetes in " + folder + ": " + e);
      }
    }
  }
}
