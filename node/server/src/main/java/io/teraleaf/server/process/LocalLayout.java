package io.teraleaf.server.process;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.StartRefused;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a {@link LocalCluster}, and where they keep their data.
 *
 * @param nodes the aggregators, and then the leaves
 */
public record LocalLayout(Path data, List<LocalNode> nodes) {
  public static final int MAX_NODES_OF_ROLE = 32;

  private static final int DEFAULT_COUNT = 3;
  private static final int MAX_PORT = 65_535;

  /**
   * Names the nodes and gives them their ports.
   *
   * @param aggregators by default as many as the folder has, or three; likewise the leaves
   * @param first the ports of the first node, from which the others' count up; 0 picks free ones
   */
  public static LocalLayout of(
      Path data, @Nullable Integer aggregators, @Nullable Integer leaves, Ports first) {
    int aggregatorCount = count(data, Role.AGGREGATOR, "--aggregators", aggregators);
    int total = aggregatorCount + count(data, Role.LEAF, "--leaves", leaves);
    Iterator<Integer> free = freePorts(3 * total).iterator();
    Map<Integer, String> taken = new HashMap<>();
    List<LocalNode> nodes = new ArrayList<>();
    for (int i = 0; i < total; i++) {
      Role role = i < aggregatorCount ? Role.AGGREGATOR : Role.LEAF;
      Ports ports =
          new Ports(
              role == Role.LEAF ? 0 : port("--port", first.mysql(), i, free, taken),
              port("--http-port", first.http(), i, free, taken),
              port("--node-port", first.node(), i, free, taken));
      int number = 1 + (role == Role.LEAF ? i - aggregatorCount : i);
      nodes.add(new LocalNode(nameOf(role, number), role, ports));
    }
    return new LocalLayout(data, List.copyOf(nodes));
  }

  private static String nameOf(Role role, int number) {
    return role + "-" + number;
  }

  private static int count(Path data, Role role, String flag, @Nullable Integer wanted) {
    int stored =
        IntStream.rangeClosed(1, MAX_NODES_OF_ROLE)
            .filter(number -> Files.exists(data.resolve(nameOf(role, number))))
            .max()
            .orElse(0);
    if (wanted == null) {
      return stored == 0 ? DEFAULT_COUNT : stored;
    }
    if (wanted < 1 || wanted > MAX_NODES_OF_ROLE) {
      throw new StartRefused(
          "%s must be from 1 to %d, not %d".formatted(flag, MAX_NODES_OF_ROLE, wanted));
    }
    if (wanted < stored) {
      throw new StartRefused(
          "%s %d would leave out '%s'; remove that node in SQL, and then delete its folder"
              .formatted(flag, wanted, data.resolve(nameOf(role, stored))));
    }
    return wanted;
  }

  private static int port(
      String flag, int first, int position, Iterator<Integer> free, Map<Integer, String> taken) {
    int port = first == 0 ? free.next() : first + position;
    if (port > MAX_PORT) {
      throw new StartRefused(
          "%s %d leaves no room for the ports of all nodes".formatted(flag, first));
    }
    String other = taken.put(port, flag);
    if (other != null) {
      throw new StartRefused(
          "%s and %s are too close: both count up to %d".formatted(other, flag, port));
    }
    return port;
  }

  /** Chosen here, so that a node that is started again has the ports that were printed. */
  private static List<Integer> freePorts(int count) {
    if (count == 0) {
      return new ArrayList<>();
    }
    try (ServerSocket held = new ServerSocket(0, 1, InetAddress.ofLiteral(LocalNode.HOST))) {
      List<Integer> ports = freePorts(count - 1);
      ports.add(held.getLocalPort());
      return ports;
    } catch (IOException e) {
      throw new StartRefused("Cannot find a free port: " + e.getMessage(), e);
    }
  }

  /** Whether the first aggregator is yet to found the cluster, which no other node has joined. */
  boolean isNew() {
    return nodes.stream().skip(1).noneMatch(node -> Files.exists(data.resolve(node.name())));
  }

  /** The other aggregators. */
  List<Address> joinListOf(LocalNode node) {
    return nodes.stream()
        .filter(other -> other.role().isAggregator() && !other.equals(node))
        .map(LocalNode::address)
        .toList();
  }

  Path logOf(LocalNode node) {
    return data.resolve(node.name() + ".log");
  }
}
