package io.teraleaf.cluster.consensus;

import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.jspecify.annotations.Nullable;

/** Answers the calls of {@link PeerRpc}. What an answer promises is durable before it is sent. */
final class SeatService implements Peers.Service {
  private final Supplier<@Nullable RatisServer> running;
  private final SeatFolder folder;

  SeatService(Supplier<@Nullable RatisServer> running, SeatFolder folder) {
    this.running = running;
    this.folder = folder;
  }

  @Override
  public void serve(Peers.Peer caller, ByteReader arguments, Channel channel) {
    ByteWriter out = new ByteWriter();
    try {
      RatisServer server = running.get();
      if (server == null || !server.isWorking() || !server.hasStoredTerm()) {
        throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "This voter is not running");
      }
      RaftServer.Division seat = server.division();
      switch (arguments.readEnum(PeerRpc.Call.class)) {
        case VOTE ->
            out.writeBytes(
                vote(server, RequestVoteRequestProto.parseFrom(arguments.readBytes()))
                    .toByteArray());
        case APPEND ->
            out.writeBytes(
                append(seat, AppendEntriesRequestProto.parseFrom(arguments.readBytes()))
                    .toByteArray());
        case SNAPSHOT ->
            out.writeBytes(
                install(seat, InstallSnapshotRequestProto.parseFrom(arguments.readBytes()))
                    .toByteArray());
        case TAKE_OVER ->
            out.writeBytes(
                seat.getRaftServer()
                    .startLeaderElection(
                        StartLeaderElectionRequestProto.parseFrom(arguments.readBytes()))
                    .toByteArray());
        case TERM -> out.writeLong(seat.getInfo().getCurrentTerm());
      }
    } catch (IOException
        | IllegalStateException
        | CompletionException
        | RejectedExecutionException e) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "This voter failed: " + e);
    }
    channel.answer(out);
  }

  private RequestVoteReplyProto vote(RatisServer server, RequestVoteRequestProto request)
      throws IOException {
    RaftServer.Division seat = server.division();
    if (!server.hasJoined() && !isAhead(seat, request)) {
      rouse(seat, request.getServerRequest());
    }
    RequestVoteReplyProto reply = seat.getRaftServer().requestVote(request);
    if (!request.getPreVote()) {
      folder.sync();
    }
    return reply;
  }

  private static boolean isAhead(RaftServer.Division seat, RequestVoteRequestProto candidate) {
    TermIndex last = seat.getRaftLog().getLastEntryTermIndex();
    return last != null && last.compareTo(TermIndex.valueOf(candidate.getCandidateLastEntry())) > 0;
  }

  /**
   * Ratis lets a new seat vote only once a leader has sent it a heartbeat as a voter. If the leader
   * is lost just as it adds the seat, no other could be elected to do so; this stands in for it.
   */
  private static void rouse(RaftServer.Division seat, RaftRpcRequestProto candidate)
      throws IOException {
    RaftPeerId leader = seat.getInfo().getLeaderId();
    seat.getRaftServer()
        .appendEntries(
            AppendEntriesRequestProto.newBuilder()
                .setServerRequest(
                    candidate.toBuilder()
                        .setRequestorId(
                            leader == null ? candidate.getRequestorId() : leader.toByteString()))
                .setLeaderTerm(seat.getInfo().getCurrentTerm())
                .setLeaderCommit(RaftLog.INVALID_LOG_INDEX)
                .build());
  }

  private AppendEntriesReplyProto append(
      RaftServer.Division seat, AppendEntriesRequestProto request) throws IOException {
    AppendEntriesReplyProto reply = seat.getRaftServer().appendEntries(request);
    if (request.getEntriesCount() > 0) {
      folder.sync();
    }
    return reply;
  }

  private InstallSnapshotReplyProto install(
      RaftServer.Division seat, InstallSnapshotRequestProto request) throws IOException {
    InstallSnapshotReplyProto reply = seat.getRaftServer().installSnapshot(request);
    if (request.getSnapshotChunk().getDone()
        && reply.getResult() == InstallSnapshotResult.SUCCESS) {
      folder.syncSnapshot();
    }
    return reply;
  }
}
