package io.teraleaf.cluster.peers;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.cluster.transport.Transport;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes and accepts connections whose other end has said who it is. */
final class Introductions implements Connection.Handler {
  private final Transport transport;
  private final UUID id;
  private final long life;
  private final Role role;
  private final AddressBook book;
  private final Consumer<Address> onCall;
  private final Map<Request, Peers.Service> services = new ConcurrentHashMap<>();
  private final Map<Connection, Peers.Peer> introduced = new ConcurrentHashMap<>();
  private volatile @Nullable Address announced;
  private volatile @Nullable String hostAsCaller;
  private volatile @Nullable String hostAsCalled;

  /**
   * @param onCall is told the address of each node that calls
   */
  Introductions(
      Transport transport,
      UUID id,
      long life,
      Role role,
      AddressBook book,
      Consumer<Address> onCall) {
    this.transport = transport;
    this.id = id;
    this.life = life;
    this.role = role;
    this.book = book;
    this.onCall = onCall;
  }

  Address listen(Address bind, Optional<Address> advertise) {
    Address bound = transport.listen(bind, this);
    announced =
        advertise
            .map(given -> given.port() == 0 ? new Address(given.host(), bound.port()) : given)
            .orElse(bound);
    return bound;
  }

  Address address() {
    // A caller may have come through a load balancer, so what it dialled is the second choice.
    String host = hostAsCaller == null ? hostAsCalled : hostAsCaller;
    return host == null ? announced() : announced().seenFrom(host);
  }

  private Address announced() {
    Address address = announced;
    if (address == null) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "The node is starting");
    }
    return address;
  }

  void register(Request request, Peers.Service service) {
    services.put(request, service);
  }

  /** Connects to whichever node has the address, and keeps the connection if it is needed. */
  Peers.Peer call(Address address) {
    Connection connection = transport.dial(address, this);
    boolean kept = false;
    try {
      Peers.Peer peer = exchange(connection);
      kept = book.adopt(peer);
      return peer;
    } finally {
      if (!kept) {
        connection.close();
      }
    }
  }

  /** May be repeated, to hear of aggregators that have moved. */
  Peers.Peer exchange(Connection connection) {
    Introduction other =
        Introduction.read(connection.call(Request.INTRODUCE.with(own(connection)::write)));
    if (!other.id().equals(id)) {
      book.meet(other, connection);
      hostAsCaller = better(hostAsCaller, other.hostOfOther());
    }
    return remember(other, connection);
  }

  @Override
  public void serve(Connection connection, Channel channel) {
    ByteReader in = channel.receive();
    Request request = Request.read(in);
    if (request == Request.INTRODUCE) {
      greet(Introduction.read(in), connection, channel);
      return;
    }
    Peers.Peer caller = introduced.get(connection);
    if (caller == null) {
      throw connection.isOpen() ? request.unexpected() : connection.awaitEnd();
    }
    Peers.Service service = services.get(request);
    if (service == null) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "Node %s is starting, or its role does not serve %s".formatted(address(), request));
    }
    service.serve(caller, in, channel);
  }

  private void greet(Introduction other, Connection connection, Channel channel) {
    ByteWriter answer = new ByteWriter();
    own(connection).write(answer);
    if (!other.id().equals(id)) {
      onCall.accept(book.meet(other, connection));
      hostAsCalled = better(hostAsCalled, other.hostOfOther());
      remember(other, connection);
    }
    channel.answer(answer);
  }

  private Introduction own(Connection connection) {
    return new Introduction(
        id, life, role, book.cluster(), announced(), connection.remoteHost(), book.hints());
  }

  private Peers.Peer remember(Introduction other, Connection connection) {
    Peers.Peer peer = new Peers.Peer(other.id(), other.life(), connection);
    Peers.Peer earlier = introduced.putIfAbsent(connection, peer);
    if (earlier != null) {
      return earlier;
    }
    connection.onEnd(() -> introduced.remove(connection));
    return peer;
  }

  /** A node on this machine sees us on loopback, which is of no use to those on others. */
  private static String better(@Nullable String known, String seen) {
    boolean loopback = seen.startsWith("127.") || seen.matches("[0:]+1");
    return known != null && loopback ? known : seen;
  }
}
