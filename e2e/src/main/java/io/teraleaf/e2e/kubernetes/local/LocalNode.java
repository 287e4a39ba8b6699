package io.teraleaf.e2e.kubernetes.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.teraleaf.e2e.kubernetes.support.Toolbox;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * What can be done to a throwaway Kubernetes behind the back of its API, also from another process
 * than the one that runs it.
 */
public record LocalNode(Path folder) {
  public static final String NAME = "node-1";
  public static final String ZONE = "zone-a";

  static final String AUDIT_LOG = "audit.log";

  private static final String PID_FILE = "enclosure.pid";
  private static final String SOCKET = "containerd.sock";

  /** A port of this machine's loopback, as pods reach it. */
  public static final class Offer implements AutoCloseable {
    private final Process forwarder;
    private final int port;

    private Offer(Process forwarder, int port) {
      this.forwarder = forwarder;
      this.port = port;
    }

    /** As in {@code 198.18.0.1:8333}. */
    public String address() {
      return Daemons.NODE_ADDRESS + ":" + port;
    }

    @Override
    public void close() {
      forwarder.descendants().forEach(ProcessHandle::destroyForcibly);
      forwarder.destroyForcibly().onExit().join();
    }
  }

  /** Empty if the file is of another Kubernetes. */
  public static Optional<LocalNode> behind(Path kubeconfig) throws IOException {
    Path pidFile = kubeconfig.toRealPath().resolveSibling(PID_FILE);
    return Optional.ofNullable(pidFile.getParent())
        .filter(_ -> Files.exists(pidFile))
        .map(LocalNode::new);
  }

  static LocalNode of(Enclosure enclosure, Path folder) throws IOException {
    Files.writeString(folder.resolve(PID_FILE), Long.toString(enclosure.pid()));
    return new LocalNode(folder);
  }

  public Path kubeconfig() {
    return folder.resolve("kubeconfig");
  }

  /** Imports what {@code ./dev images} wrote last. */
  public void importImages() throws IOException, InterruptedException {
    for (String image : List.of("teraleaf-node.tar", "teraleaf-operator.tar")) {
      importImage(Checkout.root().resolve("target/images").resolve(image));
    }
  }

  void importImage(Path archive) throws IOException, InterruptedException {
    ctr("images", "import", archive.toString());
  }

  boolean takesImages() throws IOException, InterruptedException {
    return Files.exists(folder.resolve(SOCKET)) && ctr("version").contains("Server");
  }

  /** Sends SIGKILL to a container's process, which the API has no way to do. */
  public void kill(String containerId) throws IOException, InterruptedException {
    ctr("tasks", "kill", "--signal=KILL", containerId.replace("containerd://", ""));
  }

  /** Lets pods reach a server on this machine's loopback. */
  public Offer offer(int port) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(entrance());
    Collections.addAll(
        words,
        "socat",
        "TCP-LISTEN:%d,bind=%s,fork,reuseaddr".formatted(port, Daemons.NODE_ADDRESS),
        "EXEC:nsenter --net=/proc/%d/ns/net socat - TCP\\:127.0.0.1\\:%d"
            .formatted(ProcessHandle.current().pid(), port));
    Offer offer = new Offer(new ProcessBuilder(words).start(), port);
    List<String> listing = new ArrayList<>(entrance());
    Collections.addAll(listing, "ss", "--no-header", "--listening", "src", offer.address());
    Waiting.until("a listener for pods", () -> !Programs.outputOf(listing).isBlank());
    return offer;
  }

  /** The API server's audit events for all that service accounts have asked of it, in order. */
  public List<JsonNode> audit() throws IOException {
    String log = Files.readString(folder.resolve(AUDIT_LOG));
    // The last line may still be being written.
    return new ObjectMapper()
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(log.substring(0, log.lastIndexOf('\n') + 1))
        .readAll();
  }

  /** The words that run a command in the node's network. */
  List<String> entrance() throws IOException {
    return List.of("nsenter", "--net", "--target=" + Files.readString(folder.resolve(PID_FILE)));
  }

  private String ctr(String... arguments) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(Toolbox.find("ctr"), "--namespace=k8s.io"));
    words.add("--address=" + folder.resolve(SOCKET));
    Collections.addAll(words, arguments);
    return Programs.outputOf(words);
  }
}
