package io.teraleaf.server.application;

import static java.util.Objects.requireNonNull;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.vertx.http.HttpServer;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.StartRefused;
import io.teraleaf.server.console.Console;
import io.teraleaf.server.node.Node;
import io.teraleaf.server.process.Child;
import io.teraleaf.server.process.Signals;
import io.teraleaf.server.warmup.WarmUp;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Node} in Quarkus. HTTP is up first, so a long recovery still counts as live. */
@Singleton
public final class NodeApplication implements QuarkusApplication {
  /** Quarkus creates this bean itself, so the parsed command line waits for it here. */
  private static volatile @Nullable NodeConfig requestedConfig;

  private final HttpServer http;
  private final WarmUp warmUp = new WarmUp();
  private volatile @Nullable Node node;
  private volatile boolean hasBeenReady;
  private volatile boolean stopping;

  NodeApplication(HttpServer http) {
    this.http = http;
  }

  /** Returns after a signal has stopped the node, or throws what kept it from starting. */
  public static void runUntilStopped(NodeConfig config) {
    requestedConfig = config;
    System.setProperty("quarkus.http.host", config.host());
    System.setProperty("quarkus.http.port", Integer.toString(config.ports().http()));
    AtomicReference<@Nullable Throwable> outcome = new AtomicReference<>();
    Quarkus.run(NodeApplication.class, (_, failure) -> outcome.set(failure));
    Throwable failure = outcome.get();
    if (failure != null) {
      throw explain(failure, config);
    }
  }

  private static RuntimeException explain(Throwable failure, NodeConfig config) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StartRefused refusal) {
        return refusal;
      }
      if (cause instanceof SocketException) {
        String reason =
            cause instanceof QuarkusBindException
                ? "the port is in use, or the address is not this machine's"
                : cause.getMessage();
        Address address = new Address(config.host(), config.ports().http());
        return new StartRefused("Cannot listen for HTTP on " + address + ": " + reason, failure);
      }
    }
    return new IllegalStateException("The node failed to start", failure);
  }

  @Override
  public int run(String... arguments) {
    NodeConfig config = requireNonNull(requestedConfig);
    AtomicBoolean terminating = new AtomicBoolean();
    Signals.on(
        "TERM",
        () -> {
          if (!terminating.getAndSet(true)) {
            handOverAndExit();
          }
        });
    Signals.on("INT", NodeApplication::exit);
    Child.onRelease(NodeApplication::exit);
    warmUp.run(config);
    if (!stopping) {
      start(config);
    }
    Quarkus.waitForExit();
    return 0;
  }

  private void start(NodeConfig config) {
    try {
      Node started = Node.start(config);
      node = started;
      started.awaitReady();
      hasBeenReady = true;
      System.out.println(readyLine(config, started));
    } catch (SqlException | UncheckedIOException e) {
      if (!stopping) {
        throw new StartRefused(String.valueOf(e.getMessage()), e);
      }
    }
  }

  private void handOverAndExit() {
    try {
      if (hasBeenReady) {
        node().ifPresent(Node::prepareToStop);
      }
    } finally {
      exit();
    }
  }

  /** Quarkus's shutdown hook goes on to {@link #stop}. */
  private static void exit() {
    System.exit(0);
  }

  /** Empty while the node recovers its data, and again once it is being closed. */
  Optional<Node> node() {
    return stopping ? Optional.empty() : Optional.ofNullable(node);
  }

  void stop(@Observes ShutdownEvent event) {
    Optional<Node> running = node();
    stopping = true;
    warmUp.cancel();
    running.ifPresent(Node::close);
  }

  private String readyLine(NodeConfig config, Node started) {
    String host = config.host();
    return "Teraleaf ready: role=%s%s http=%s node=%s%s"
        .formatted(
            config.role(),
            config.role().isAggregator() ? " mysql=" + new Address(host, started.mysqlPort()) : "",
            new Address(host, http.getPort()),
            new Address(host, started.nodePort()),
            started
                .console()
                .flatMap(Console::tlsPort)
                .map(port -> " https=" + new Address(host, port))
                .orElse(""));
  }
}
