package io.teraleaf.mysql;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.packet.SocketPipe;
import io.teraleaf.mysql.protocol.Connection;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** A port that speaks the MySQL protocol. Starting and closing block, so not on an event loop. */
public final class MySqlListener implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(MySqlListener.class.getName());
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final ListenerConfig config;
  private final Backend backend;
  private final NetServer server;
  private final Map<SocketPipe, Thread> connections = new ConcurrentHashMap<>();
  private final AtomicLong lastConnectionId = new AtomicLong();
  private final LongAdder refused = new LongAdder();

  private MySqlListener(Vertx vertx, ListenerConfig config, Backend backend) {
    this.vertx = vertx;
    this.config = config;
    this.backend = backend;
    server = vertx.createNetServer(new NetServerOptions().setTcpKeepAlive(true));
  }

  /**
   * Binds the port.
   *
   * @throws UncheckedIOException naming the address, if it is taken or not this machine's
   */
  public static MySqlListener start(Vertx vertx, ListenerConfig config, Backend backend) {
    MySqlListener listener = new MySqlListener(vertx, config, backend);
    listener.server.connectHandler(listener::accept);
    try {
      listener
          .server
          .listen(config.port(), config.host())
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new UncheckedIOException(
          "Cannot listen for MySQL clients on %s:%d: %s"
              .formatted(config.host(), config.port(), cause.getMessage()),
          new IOException(cause));
    }
    return listener;
  }

  public int port() {
    return server.actualPort();
  }

  public int openConnections() {
    return connections.size();
  }

  public long acceptedConnections() {
    return lastConnectionId.get();
  }

  /** How many clients were turned away because too many were connected. */
  public long refusedConnections() {
    return refused.sum();
  }

  /** Always runs on the server's one event loop, so the count cannot be overtaken. */
  private void accept(NetSocket socket) {
    SocketPipe pipe = new SocketPipe(socket, vertx.getOrCreateContext());
    if (connections.size() >= config.maxConnections()) {
      refused.increment();
      Connection.refuse(
          pipe, new SqlException(ErrorCode.TOO_MANY_CONNECTIONS, "Too many connections"));
      return;
    }
    long id = lastConnectionId.incrementAndGet();
    long loginTimer = vertx.setTimer(config.loginTimeout().toMillis(), _ -> pipe.close());
    Connection connection = new Connection(id, pipe, backend, config.maxPacketBytes());
    Thread thread =
        Thread.ofVirtual()
            .name("connection-" + id)
            .unstarted(() -> {
              try {
                connection.serve(() -> vertx.cancelTimer(loginTimer));
              } finally {
                connections.remove(pipe);
              }
            });
    connections.put(pipe, thread);
    thread.start();
  }

  /** Disconnects all clients, which cancels their statements, and waits for their sessions. */
  @Override
  public void close() {
    server.close().toCompletionStage().toCompletableFuture().join();
    connections.keySet().forEach(SocketPipe::close);
    long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
    try {
      for (Thread thread : connections.values()) {
        if (!thread.join(Duration.ofNanos(deadline - System.nanoTime()))) {
          LOG.log(Level.WARNING, "The statement of {0} did not stop in time", thread.getName());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
