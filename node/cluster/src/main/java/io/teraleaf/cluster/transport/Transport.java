package io.teraleaf.cluster.transport;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes and accepts a node's {@link Connection}s. */
public final class Transport implements AutoCloseable {
  /** Accepted links beyond this many that have yet to authenticate are closed at once. */
  static final int MAX_PENDING_HANDSHAKES = 128;

  private final Network network;
  private final String secret;
  private final ProtocolVersions versions;
  private final Traffic traffic = new Traffic();
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private final AtomicInteger pendingHandshakes = new AtomicInteger();
  private volatile boolean closed;

  public Transport(Network network, String secret) {
    this(network, secret, ProtocolVersions.CURRENT);
  }

  public Transport(Network network, String secret, ProtocolVersions versions) {
    this.versions = versions;
    this.network = network;
    this.secret = secret;
  }

  public Traffic traffic() {
    return traffic;
  }

  /** Gives the address with its actual port. */
  public Address listen(Address address, Connection.Handler handler) {
    return network.listen(address, link -> accept(link, handler));
  }

  private Network.Receiver accept(Network.Link link, Connection.Handler handler) {
    Connection connection = connectionOn(link, link.remoteHost(), false, handler);
    if (pendingHandshakes.incrementAndGet() > MAX_PENDING_HANDSHAKES) {
      connection.close();
    }
    var _ = connection.authenticated().thenRun(pendingHandshakes::decrementAndGet);
    return connection.start();
  }

  /**
   * Connects and authenticates. The failure is {@link ErrorCode#NODE_UNAVAILABLE} if trying again
   * may help.
   */
  public Connection dial(Address address, Connection.Handler handler) {
    CompletableFuture<Connection> made = new CompletableFuture<>();
    network.connect(
        address,
        link -> {
          Connection connection = connectionOn(link, address.toString(), true, handler);
          made.complete(connection);
          return connection.start();
        });
    Connection connection = made.join();
    if (!connection.authenticated().join()) {
      throw connection.awaitEnd();
    }
    return connection;
  }

  /** The addresses that a host name stands for at present: at least one. */
  public List<Address> resolve(Address address) {
    return network.resolve(address);
  }

  private Connection connectionOn(
      Network.Link link, String place, boolean dialer, Connection.Handler handler) {
    Handshake handshake = new Handshake(link, secret, versions, dialer);
    Connection connection = new Connection(link, "Node " + place, handshake, handler, traffic);
    connections.add(connection);
    connection.onEnd(() -> connections.remove(connection));
    if (closed) {
      connection.close();
    }
    return connection;
  }

  /** Fails every request at once, even those to a peer that has stopped reading. */
  @Override
  public void close() {
    closed = true;
    connections.forEach(Connection::close);
    network.close();
  }
}
