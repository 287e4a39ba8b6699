package io.teraleaf.server.process;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.config.StartRefused;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the nodes of a cluster as child processes on loopback, and starts again those that die. */
public final class LocalCluster {
  /** The statuses with which a node says that it cannot start. */
  private static final Set<Integer> REFUSALS = Set.of(1, 2);

  private final Path launcher;
  private final Map<String, String> environment;
  private final LocalLayout layout;
  private final Duration restartDelay;
  private final PrintWriter out;
  private final Map<LocalNode, Child> children = new LinkedHashMap<>();
  private final CompletableFuture<Boolean> stop;

  /**
   * @param stop completes when the cluster is to stop
   */
  public LocalCluster(
      Path launcher,
      Map<String, String> environment,
      LocalLayout layout,
      Duration restartDelay,
      PrintWriter out,
      CompletableFuture<Boolean> stop) {
    this.launcher = launcher;
    this.environment = environment;
    this.layout = layout;
    this.restartDelay = restartDelay;
    this.out = out;
    this.stop = stop;
  }

  /** Returns when it was told to stop and all nodes have, or throws why one did not start. */
  public void run() {
    try {
      startAll();
      if (!stop.isDone()) {
        printOverview();
        for (LocalNode node : layout.nodes()) {
          Thread.ofVirtual().name("supervise-" + node.name()).start(() -> supervise(node));
        }
      }
      stop.join();
    } finally {
      stopAll();
    }
  }

  private void startAll() {
    List<LocalNode> nodes = layout.nodes();
    print("Starting %d nodes in %s".formatted(nodes.size(), layout.data()));
    if (layout.isNew()) {
      start(nodes.getFirst(), List.of());
      awaitReady(nodes.subList(0, 1));
      nodes = nodes.subList(1, nodes.size());
    }
    nodes.forEach(node -> start(node, layout.joinListOf(node)));
    awaitReady(nodes);
  }

  /** Gives false if the cluster is stopping instead. */
  private synchronized boolean start(LocalNode node, List<Address> join) {
    if (stop.isDone()) {
      return false;
    }
    children.put(node, Child.start(launcher, environment, layout, node, join));
    return true;
  }

  private synchronized Child childOf(LocalNode node) {
    return requireNonNull(children.get(node));
  }

  /** Watches all at once, as one may wait for ever for another that has failed. */
  private void awaitReady(List<LocalNode> nodes) {
    List<LocalNode> starting = new ArrayList<>(nodes);
    while (!starting.isEmpty() && !stop.isDone()) {
      CompletableFuture.anyOf(
              Stream.concat(Stream.of(stop), starting.stream().map(node -> childOf(node).ready()))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
      for (LocalNode node : List.copyOf(starting)) {
        Child child = childOf(node);
        if (child.ready().getNow(false)) {
          starting.remove(node);
        } else if (!child.ready().getNow(true) && !isStopping()) {
          int status = child.awaitExit();
          throw new StartRefused(
              "%s ended with status %d: %s".formatted(node.name(), status, child.lastLogLine()));
        }
      }
    }
  }

  /** Ctrl-C reaches the children too, which may end before we have heard of it. */
  private boolean isStopping() {
    return stopsWithin(Duration.ofMillis(200));
  }

  private boolean stopsWithin(Duration time) {
    return stop.copy().completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  private void supervise(LocalNode node) {
    while (true) {
      Child child = childOf(node);
      int status = child.awaitExit();
      if (isStopping()) {
        return;
      }
      String event =
          "%s (process %d) ended with status %d".formatted(node.name(), child.pid(), status);
      if (!child.ready().join() && REFUSALS.contains(status)) {
        print(event + " and stays down: " + child.lastLogLine());
        return;
      }
      print("%s, and starts again in %d s".formatted(event, restartDelay.toSeconds()));
      if (stopsWithin(restartDelay) || !start(node, layout.joinListOf(node))) {
        return;
      }
      if (childOf(node).ready().join()) {
        print("%s is ready again as process %d".formatted(node.name(), childOf(node).pid()));
      }
    }
  }

  private void printOverview() {
    String row = "%-15s %-11s %6s %6s %6s %9s%n";
    StringBuilder text = new StringBuilder("\n");
    text.append(row.formatted("NAME", "ROLE", "MYSQL", "HTTP", "NODE", "PROCESS"));
    for (LocalNode node : layout.nodes()) {
      Ports ports = node.ports();
      Object mysql = node.role().isAggregator() ? ports.mysql() : "-";
      text.append(
          row.formatted(
              node.name(), node.role(), mysql, ports.http(), ports.node(), childOf(node).pid()));
    }
    boolean hasPassword = !Secrets.from(environment).rootPassword().isEmpty();
    text.append(
        """

        Connect:  mariadb -h %s -P %d -u root%s
        Console:  http://%s:%d/
        Look:     SHOW LEAVES; SHOW AGGREGATORS;
        Fail:     kill -9 %d    (a node that ends starts again after %d s)
        Logs:     %s
        Teraleaf cluster ready. Ctrl-C stops it.\
        """
            .formatted(
                LocalNode.HOST,
                layout.nodes().getFirst().ports().mysql(),
                hasPassword ? " -p" : "",
                LocalNode.HOST,
                layout.nodes().getFirst().ports().http(),
                childOf(layout.nodes().getLast()).pid(),
                restartDelay.toSeconds(),
                layout.data().resolve("NAME.log")));
    print(text.toString());
  }

  private void print(String text) {
    out.println(text);
    out.flush();
  }

  private synchronized void stopAll() {
    stop.complete(true);
    children.values().forEach(Child::beginStop);
    children.values().forEach(Child::awaitStop);
  }
}
