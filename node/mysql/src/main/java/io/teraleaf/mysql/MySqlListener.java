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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** A port that speaks the MySQL protocol. Starting and closing block, so not on an event loop. */
public final class MySqlListener implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(MySqlListener.class.getName());
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  /** How soon a client's departure during a statement is noticed. */
  private static final Duration CLIENT_CHECK_PERIOD = Duration.ofMillis(50);

  private static final long SPARE_THREAD_SECONDS = 10;

  private final Vertx vertx;
  private final ListenerConfig config;
  private final Backend backend;
  private final NetServer server;

  /** Each connection, and the end of its session. */
  private final Map<SocketPipe, CountDownLatch> connections = new ConcurrentHashMap<>();

  /** A connection uses one thread at most, so the limit on connections bounds these too. */
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          SPARE_THREAD_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().name("connection-", 1).daemon().factory());

  private final AtomicLong lastConnectionId = new AtomicLong();
  private final LongAdder refused = new LongAdder();
  private final long clientCheckTimer;

  private MySqlListener(Vertx vertx, ListenerConfig config, Backend backend) {
    this.vertx = vertx;
    this.config = config;
    this.backend = backend;
    server = vertx.createNetServer(new NetServerOptions().setTcpKeepAlive(true));
    clientCheckTimer =
        vertx.setPeriodic(
            CLIENT_CHECK_PERIOD.toMillis(),
            _ -> connections.keySet().forEach(SocketPipe::checkClient));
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
      vertx.cancelTimer(listener.clientCheckTimer);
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

  /** The connections that hold a thread: those that run a command, or have just run one. */
  public int activeConnections() {
    return threads.getActiveCount();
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
    SocketPipe pipe = new SocketPipe(socket);
    if (connections.size() >= config.maxConnections()) {
      refused.increment();
      Connection.refuse(
          pipe, new SqlException(ErrorCode.TOO_MANY_CONNECTIONS, "Too many connections"));
      return;
    }
    long id = lastConnectionId.incrementAndGet();
    long loginTimer = vertx.setTimer(config.loginTimeout().toMillis(), _ -> pipe.close());
    CountDownLatch ended = new CountDownLatch(1);
    connections.put(pipe, ended);
    Runnable onEnd =
        () -> {
          connections.remove(pipe);
          ended.countDown();
        };
    new Connection(id, pipe, backend, config.maxPacketBytes(), this::lendThread, onEnd)
        .start(() -> vertx.cancelTimer(loginTimer));
  }

  private void lendThread(Runnable task) {
    try {
      threads.execute(task);
    } catch (OutOfMemoryError | RejectedExecutionException _) {
      // The system allows no more threads, or we are closing. The session must still be ended.
      Thread.startVirtualThread(task);
    }
  }

  /** Disconnects all clients, which cancels their statements, and waits for their sessions. */
  @Override
  public void close() {
    vertx.cancelTimer(clientCheckTimer);
    server.close().toCompletionStage().toCompletableFuture().join();
    connections.keySet().forEach(SocketPipe::close);
    long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
    try {
      for (CountDownLatch ended : connections.values()) {
        if (!ended.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
          LOG.log(Level.WARNING, "The statement of a connection did not stop in time");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      threads.shutdown();
    }
  }
}
