package io.teraleaf.e2e.cluster;

import io.teraleaf.e2e.node.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * A host of a {@link PrivateNetwork}. Clients reach it from inside, so also while it is cut off.
 */
public final class PrivateHost implements Host {
  static final String DEVICE = "eth0";

  /** No interface has this hardware address. */
  private static final String NOWHERE = "02:00:00:00:00:00";

  private final Namespace namespace;
  private volatile String address = "";

  PrivateHost(Namespace namespace) {
    this.namespace = namespace;
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public List<String> entry() {
    return namespace.entry();
  }

  @Override
  public <T> T reach(Callable<T> dial) throws Exception {
    return namespace.inside(dial);
  }

  @Override
  public Path locate(Path file) {
    return namespace.locate(file);
  }

  /** Puts an empty disk, made of memory and seen by this host alone, at the folder. */
  public void mountDisk(Path folder, int megabytes) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    namespace.run(
        "mount",
        "--no-mtab",
        "-t",
        "tmpfs",
        "-o",
        "size=" + megabytes + "m",
        "disk",
        folder.toAbsolutePath().toString());
  }

  /** Silently, and in this direction only. */
  public void dropPacketsTo(List<? extends Host> others) throws IOException, InterruptedException {
    for (Host other : others) {
      namespace.ip(
          "neighbour replace %s lladdr %s dev %s nud permanent"
              .formatted(other.address(), NOWHERE, DEVICE));
    }
  }

  void dropNothing() throws IOException, InterruptedException {
    namespace.ip("neighbour flush dev " + DEVICE + " nud permanent");
  }

  void assign(String changed) throws IOException, InterruptedException {
    namespace.ip("address flush dev " + DEVICE);
    namespace.ip("address add " + changed + "/24 dev " + DEVICE);
    address = changed;
  }

  void close() {
    namespace.close();
  }
}
