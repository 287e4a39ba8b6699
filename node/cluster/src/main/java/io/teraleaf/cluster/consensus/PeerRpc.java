package io.teraleaf.cluster.consensus;

import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.jspecify.annotations.Nullable;

/**
 * Ratis's calls to the other seats, over the connections between nodes.
 *
 * <pre>
 * request = CONSENSUS, call, Ratis's own message
 * </pre>
 */
final class PeerRpc implements RaftServerRpc {
  /** Sent by position, so new calls go last. */
  enum Call {
    VOTE,
    APPEND,
    SNAPSHOT,
    TAKE_OVER,
    /** Has no message, and is answered with the seat's term. */
    TERM
  }

  /** Long enough for a slow sync. Elections have shorter limits of their own. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final Peers peers;
  private final SeatFolder folder;

  PeerRpc(Peers peers, SeatFolder folder) {
    this.peers = peers;
    this.folder = folder;
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    if (!request.getPreVote()) {
      folder.sync();
    }
    // A seat that has been removed stays open, as it may be added again.
    return call(Call.VOTE, request.getServerRequest(), request, RequestVoteReplyProto.parser())
        .toBuilder()
        .setShouldShutdown(false)
        .build();
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    return call(Call.APPEND, request.getServerRequest(), request, AppendEntriesReplyProto.parser());
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return call(
        Call.SNAPSHOT, request.getServerRequest(), request, InstallSnapshotReplyProto.parser());
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return call(
        Call.TAKE_OVER,
        request.getServerRequest(),
        request,
        StartLeaderElectionReplyProto.parser());
  }

  CompletableFuture<Long> termOf(UUID node) {
    return send(node, Request.CONSENSUS.with(out -> out.writeEnum(Call.TERM)))
        .thenApply(ByteReader::readLong);
  }

  private <T> T call(Call call, RaftRpcRequestProto header, MessageLite message, Parser<T> parser)
      throws IOException {
    UUID node = RatisSettings.nodeId(RaftPeerId.valueOf(header.getReplyId()));
    ByteWriter request =
        Request.CONSENSUS.with(out -> {
          out.writeEnum(call);
          out.writeBytes(message.toByteArray());
        });
    try {
      return parser.parseFrom(
          send(node, request).get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).readBytes());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException("No answer from " + node, e);
    }
  }

  /** On a thread of its own: an election waits for interrupted callers, and a send cannot be. */
  private CompletableFuture<ByteReader> send(UUID node, ByteWriter request) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (Channel channel = peers.dial(node).connection().open(request)) {
            if (!channel.awaitReadable(TIMEOUT.toMillis())) {
              throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "Voter " + node + " is silent");
            }
            return channel.receive();
          }
        },
        Thread::startVirtualThread);
  }

  @Override
  public RpcType getRpcType() {
    return new PeerRpcType();
  }

  @Override
  public @Nullable InetSocketAddress getInetSocketAddress() {
    return null;
  }

  // Peers listens, learns addresses and dials again, so Ratis has none of that to do.

  @Override
  public void start() {}

  @Override
  public void addRaftPeers(Collection<RaftPeer> added) {}

  @Override
  public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

  @Override
  public void close() {}
}
