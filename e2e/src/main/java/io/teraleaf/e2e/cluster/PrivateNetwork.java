package io.teraleaf.e2e.cluster;

import io.teraleaf.e2e.node.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Hosts on a switch of their own. No link leads to the machine's network, which is not touched. */
public final class PrivateNetwork implements AutoCloseable {
  /** Reserved for documentation by RFC 5737. */
  private static final String SUBNET = "192.0.2.";

  private final Namespace hub;
  private final List<PrivateHost> hosts = new ArrayList<>();
  private int lastAddress;

  private PrivateNetwork(Namespace hub) {
    this.hub = hub;
  }

  /** Says why this machine cannot make one, if it cannot. */
  public static Optional<String> obstacle() throws InterruptedException {
    try (PrivateNetwork trial = create()) {
      trial.addHost();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          "Namespaces need root on Linux, util-linux and iproute2. " + e.getMessage());
    }
  }

  public static PrivateNetwork create() throws IOException, InterruptedException {
    Namespace hub = Namespace.create();
    try {
      hub.ip("link add name switch up type bridge");
    } catch (IOException e) {
      hub.close();
      throw e;
    }
    return new PrivateNetwork(hub);
  }

  public PrivateHost addHost() throws IOException, InterruptedException {
    Namespace namespace = Namespace.create();
    PrivateHost host = new PrivateHost(namespace);
    hosts.add(host);
    hub.ip(
        "link add name port%d up master switch type veth peer name %s netns %d"
            .formatted(hosts.size(), PrivateHost.DEVICE, namespace.pid()));
    namespace.ip("link set lo up");
    namespace.ip("link set " + PrivateHost.DEVICE + " up");
    renumber(host);
    return host;
  }

  /** Gives the host an address that none has had. Its old one no longer answers. */
  public void renumber(PrivateHost host) throws IOException, InterruptedException {
    host.assign(SUBNET + ++lastAddress);
  }

  /** Silently drops all packets, both ways, between each of one group and each of the other. */
  public void cut(List<? extends Host> some, List<? extends Host> others)
      throws IOException, InterruptedException {
    for (PrivateHost host : hosts) {
      if (some.contains(host)) {
        host.dropPacketsTo(others);
      } else if (others.contains(host)) {
        host.dropPacketsTo(some);
      }
    }
  }

  public void isolate(Host host) throws IOException, InterruptedException {
    cut(List.of(host), hosts.stream().filter(other -> !other.equals(host)).toList());
  }

  public void heal() throws IOException, InterruptedException {
    for (PrivateHost host : hosts) {
      host.dropNothing();
    }
  }

  @Override
  public void close() {
    hosts.forEach(PrivateHost::close);
    hub.close();
  }
}
