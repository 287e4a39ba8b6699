package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.remote.LeafService;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.cluster.transport.Transport;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.Executor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a leaf joined. The leaf calls the aggregator, which sends its requests back over that
 * connection, so the leaf's own address is free to change.
 */
public final class Joiner implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Joiner.class.getName());
  private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

  private final Transport transport;
  private final LocalLeaf leaf;
  private final Executor executor;
  private final List<Address> joinList;
  private final Worker worker = new Worker("leaf-join", RETRY_PAUSE);
  private final CompletableFuture<Boolean> firstJoin = new CompletableFuture<>();
  private final Map<Address, String> loggedFailures = new HashMap<>();
  private volatile @Nullable Address invitedTo;
  private volatile boolean joined;

  public Joiner(Transport transport, LocalLeaf leaf, Executor executor, List<Address> joinList) {
    this.transport = transport;
    this.leaf = leaf;
    this.executor = executor;
    this.joinList = joinList;
  }

  public void start(NodeEntry self) {
    worker.start(() -> {
      tryEachAddress(self);
      return true;
    });
  }

  public boolean isJoined() {
    return joined;
  }

  /** Waits for the first join, or fails with a refusal that trying again will not cure. */
  public void awaitFirstJoin() {
    try {
      firstJoin.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SqlException refusal ? refusal : e;
    }
  }

  /** Serves the leaf's own node port. */
  public void serve(Connection connection, Channel channel) {
    ByteReader in = channel.receive();
    if (Request.read(in) != Request.INVITE) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "That node is a leaf, not an aggregator");
    }
    UUID invited = Ids.read(in);
    if (invited.equals(leaf.id())) {
      invitedTo = Address.read(in).seenFrom(connection.remoteHost());
      worker.wake();
    }
    channel.send(new ByteWriter(0));
  }

  private void tryEachAddress(NodeEntry self) {
    SqlException refusal = null;
    for (Address address :
        Stream.concat(Stream.ofNullable(invitedTo), joinList.stream()).distinct().toList()) {
      try {
        serveUntilLost(address, self);
        return;
      } catch (SqlException e) {
        String message = "Cannot join through " + address + ": " + e.getMessage();
        if (!message.equals(loggedFailures.put(address, message))) {
          LOG.log(System.Logger.Level.WARNING, message);
        }
        if (e.code() == ErrorCode.ACCESS_DENIED || e.code() == ErrorCode.BAD_HANDSHAKE) {
          refusal = new SqlException(e.code(), message);
        }
      }
    }
    if (refusal != null) {
      firstJoin.completeExceptionally(refusal);
    }
  }

  private void serveUntilLost(Address address, NodeEntry self) {
    LeafService service = new LeafService(leaf, executor);
    try (Connection connection = transport.dial(address, service)) {
      connection.name("Aggregator " + address);
      connection.call(Request.JOIN.with(JoinRequest.of(self, leaf.catalog())::write));
      joined = true;
      firstJoin.complete(true);
      loggedFailures.clear();
      LOG.log(System.Logger.Level.INFO, "Joined the aggregator at " + address);
      LOG.log(System.Logger.Level.INFO, connection.awaitEnd().getMessage());
    } finally {
      joined = false;
      // Done first as well, to wake the changes that wait for a lock.
      leaf.abortOpenTransactions();
      service.afterLastChange(leaf::abortOpenTransactions);
    }
  }

  /** The transport must be closed first. */
  @Override
  public void close() {
    worker.close();
    firstJoin.completeExceptionally(
        new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress"));
  }
}
