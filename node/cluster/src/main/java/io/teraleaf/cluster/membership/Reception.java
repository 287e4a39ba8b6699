package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.remote.RemoteLeaf;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.cluster.transport.Transport;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The aggregator's side of joining: it admits leaves, looks after them and invites them back. */
public final class Reception implements Connection.Handler, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Reception.class.getName());
  private static final Duration RELEASE_INTERVAL = Duration.ofMillis(250);
  private static final Duration INVITATION_INTERVAL = Duration.ofSeconds(1);

  private final Directory directory;
  private final HybridClock clock;
  private final LeafEvents events;
  private final Map<Connection, RemoteLeaf> joined = new ConcurrentHashMap<>();
  private final Worker inviter = new Worker("leaf-invitations", INVITATION_INTERVAL);
  private final Set<Worker> keepers = ConcurrentHashMap.newKeySet();
  private boolean closed;

  public Reception(Directory directory, HybridClock clock, LeafEvents events) {
    this.directory = directory;
    this.clock = clock;
    this.events = events;
  }

  @Override
  public void serve(Connection connection, Channel channel) {
    ByteReader in = channel.receive();
    Request request = Request.read(in);
    RemoteLeaf leaf = joined.get(connection);
    if (request == Request.JOIN) {
      join(connection, JoinRequest.read(in, connection.remoteHost()));
    } else if (leaf == null) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "That node is an aggregator, not a leaf");
    } else if (request == Request.WAITING) {
      events.waiting(in.readLong());
    } else if (request == Request.INPUT) {
      leaf.sendInput(in.readLongCount(), channel);
      return;
    } else {
      throw request.unexpected();
    }
    channel.send(new ByteWriter(0));
  }

  private void join(Connection connection, JoinRequest request) {
    connection.name("Leaf " + request.leaf().address());
    RemoteLeaf leaf = new RemoteLeaf(connection, clock);
    joined.put(connection, leaf);
    connection.onEnd(() -> joined.remove(connection));
    admit(request, leaf);
    LOG.log(System.Logger.Level.INFO, "Leaf " + request.leaf().address() + " is online");
  }

  public synchronized void admit(JoinRequest request, Leaf leaf) {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    Member member = directory.admit(request, leaf);
    // A worker for each leaf, so that a frozen one delays no other.
    Worker keeper = new Worker("leaf-keeper", RELEASE_INTERVAL);
    keepers.add(keeper);
    keeper.start(() -> lookAfter(member, keeper));
    events.leafJoined();
  }

  private boolean lookAfter(Member member, Worker keeper) {
    if (!member.leaf().isReachable()) {
      LOG.log(System.Logger.Level.WARNING, "Leaf " + member.entry().address() + " is offline");
      events.leafLost();
      keepers.remove(keeper);
      return false;
    }
    directory.catchUp(member);
    member.leaf().releaseBefore(events.oldestTimestampInUse());
    return true;
  }

  /** Keeps telling offline leaves where this aggregator is, in case it has moved. */
  public void startInviting(Transport transport, Address self) {
    inviter.start(() -> {
      List<LeafStatus> offline =
          directory.status().stream().filter(leaf -> !leaf.online()).toList();
      Parallel.forEach(offline, leaf -> invite(transport, leaf, self));
      return true;
    });
  }

  private void invite(Transport transport, LeafStatus leaf, Address self) {
    try (Connection connection = transport.dial(leaf.address(), this)) {
      connection.call(
          Request.INVITE.with(out -> {
            Ids.write(out, leaf.id());
            self.write(out);
          }));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    inviter.close();
    keepers.forEach(Worker::close);
  }
}
