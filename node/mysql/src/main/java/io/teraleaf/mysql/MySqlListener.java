package io.teraleaf.mysql;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.packet.SocketPipe;
import io.teraleaf.mysql.protocol.Connection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** A port that speaks the MySQL protocol. */
public final class MySqlListener implements AutoCloseable {
  /**
   * A platform thread waits in the read itself, so a command wakes no other thread. Connections
   * beyond these get virtual threads, which answer a little later and cost less while idle.
   */
  static final int MAX_PLATFORM_THREADS = 256;

  private static final System.Logger LOG = System.getLogger(MySqlListener.class.getName());
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ACCEPT_RETRY_DELAY = Duration.ofMillis(100);
  private static final long CHECK_PERIOD_MILLIS = 50;
  private static final int BACKLOG = 4096;

  private final ListenerConfig config;
  private final Backend backend;
  private final ServerSocketChannel server;
  private final Map<Connection, Thread> connections = new ConcurrentHashMap<>();
  private final Semaphore platformThreads = new Semaphore(MAX_PLATFORM_THREADS);
  private final AtomicLong lastConnectionId = new AtomicLong();
  private final AtomicInteger guests = new AtomicInteger();
  private final LongAdder refused = new LongAdder();
  private final UnfinishedLogins unfinished;
  private final MemoryBudget held;
  private final Thread acceptor =
      Thread.ofPlatform().name("mysql-accept").daemon().unstarted(this::acceptUntilClosed);
  private final Thread checker =
      Thread.ofPlatform().name("mysql-check").daemon().unstarted(this::checkUntilClosed);

  private MySqlListener(ListenerConfig config, Backend backend, ServerSocketChannel server) {
    this.config = config;
    this.backend = backend;
    this.server = server;
    unfinished = new UnfinishedLogins(config.maxUnfinishedLogins());
    held = MemoryBudget.root("the long commands of all clients", config.maxHeldBytes());
  }

  /**
   * Binds the port.
   *
   * @throws UncheckedIOException naming the address, if it is taken or not this machine's
   */
  public static MySqlListener start(ListenerConfig config, Backend backend) {
    try {
      MySqlListener listener = new MySqlListener(config, backend, bind(config));
      listener.acceptor.start();
      listener.checker.start();
      return listener;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot listen for MySQL clients on %s:%d: %s"
              .formatted(config.host(), config.port(), e.getMessage()),
          e);
    }
  }

  private static ServerSocketChannel bind(ListenerConfig config) throws IOException {
    InetAddress host = InetAddress.getByName(config.host());
    ServerSocketChannel server =
        host instanceof Inet4Address
            ? ServerSocketChannel.open(StandardProtocolFamily.INET)
            : ServerSocketChannel.open();
    try {
      return server.bind(new InetSocketAddress(host, config.port()), BACKLOG);
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  public int port() {
    return server.socket().getLocalPort();
  }

  public int openConnections() {
    return connections.size() + guests.get();
  }

  /**
   * Counts a client that came another way among the connections, until {@link #releaseGuest}, and
   * gives it an id.
   *
   * @throws SqlException if too many are connected
   */
  public long admitGuest() {
    if (connections.size() + guests.incrementAndGet() > config.maxConnections()) {
      releaseGuest();
      throw refuse();
    }
    return lastConnectionId.incrementAndGet();
  }

  public void releaseGuest() {
    guests.decrementAndGet();
  }

  private SqlException refuse() {
    refused.increment();
    return new SqlException(ErrorCode.TOO_MANY_CONNECTIONS, "Too many connections");
  }

  public long acceptedConnections() {
    return lastConnectionId.get();
  }

  /** How many clients were turned away because too many were connected. */
  public long refusedConnections() {
    return refused.sum();
  }

  private void acceptUntilClosed() {
    while (server.isOpen()) {
      try {
        accept();
      } catch (IOException | OutOfMemoryError e) {
        // Descriptors, threads or heap have run out, and may come back.
        if (server.isOpen()) {
          LOG.log(Level.WARNING, "Cannot accept a MySQL client: " + e.getMessage());
          LockSupport.parkNanos(ACCEPT_RETRY_DELAY.toNanos());
        }
      }
    }
  }

  private void accept() throws IOException {
    SocketChannel socket = server.accept();
    try {
      SocketPipe pipe = new SocketPipe(socket);
      if (openConnections() < config.maxConnections()) {
        long id = lastConnectionId.incrementAndGet();
        Connection connection =
            new Connection(id, pipe, backend, config.maxPacketBytes(), held, config.loginTimeout());
        unfinished.admit(connection);
        serve(id, connection);
      } else {
        Connection.refuse(pipe, refuse());
      }
    } catch (IOException | OutOfMemoryError e) {
      socket.close();
      throw e;
    }
  }

  private void serve(long id, Connection connection) {
    boolean platform = platformThreads.tryAcquire();
    Runnable forget =
        () -> {
          platformThreads.release(platform ? 1 : 0);
          connections.remove(connection);
        };
    Thread.Builder builder = platform ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
    try {
      Thread thread =
          builder
              .name("connection-" + id)
              .unstarted(() -> {
                try {
                  connection.serve();
                } finally {
                  forget.run();
                }
              });
      connections.put(connection, thread);
      thread.start();
    } catch (OutOfMemoryError e) {
      forget.run();
      throw e;
    }
  }

  private void checkUntilClosed() {
    while (server.isOpen()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(CHECK_PERIOD_MILLIS));
      long nowNanos = System.nanoTime();
      try {
        for (Connection connection : connections.keySet()) {
          connection.check(nowNanos);
        }
      } catch (OutOfMemoryError _) {
        // A statement has filled the heap and will fail; the next round catches up.
      }
    }
  }

  /**
   * Stops accepting, and disconnects each client once it is between statements and outside a
   * transaction. Returns when all are gone or the time is up.
   */
  public void drain(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      server.close();
      acceptor.join();
      connections.keySet().forEach(Connection::dismiss);
      awaitConnections(deadline);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Gives the threads of those that are still there at the deadline. */
  private List<Thread> awaitConnections(long deadlineNanos) throws InterruptedException {
    List<Thread> late = new ArrayList<>();
    for (Thread thread : connections.values()) {
      if (!thread.join(Duration.ofNanos(deadlineNanos - System.nanoTime()))) {
        late.add(thread);
      }
    }
    return late;
  }

  /** Disconnects all clients, which cancels their statements, and waits for their sessions. */
  @Override
  public void close() {
    try {
      server.close();
      acceptor.join();
      connections.keySet().forEach(Connection::disconnect);
      for (Thread thread : awaitConnections(System.nanoTime() + CLOSE_TIMEOUT.toNanos())) {
        LOG.log(Level.WARNING, "The statement of " + thread.getName() + " did not stop in time");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
