package io.teraleaf.cluster.consensus;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.JavaUtils;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.function.CheckedSupplier;

/** One run of Ratis on a seat's files, and the requests that we make of it. */
final class RatisServer implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(RatisServer.class.getName());

  /** Only a disk that hangs takes this long: without a majority the term ends much sooner. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private static final Duration HANDOVER_TIMEOUT = Duration.ofSeconds(2);

  private final ClientId client = ClientId.randomId();
  private final RaftPeerId id;
  private final PeerRpc rpc;
  private final Values values;
  private final RaftServer server;
  private final RaftServer.Division division;

  /** Fails with error 1034 if the files are damaged. */
  RatisServer(Seat seat, Runnable onChange) throws IOException {
    id = RatisSettings.peerId(seat.id());
    SeatFolder folder = seat.folder();
    rpc = new PeerRpc(seat.peers(), folder);
    SnapshotFolder snapshots = folder.snapshots();
    Optional<Image> image = snapshots.load();
    folder.recover(image);
    values = new Values(snapshots, image, onChange);
    server =
        RaftServer.newBuilder()
            .setServerId(id)
            .setGroup(RaftGroup.valueOf(RatisSettings.GROUP))
            .setOption(RaftStorage.StartupOption.RECOVER)
            .setStateMachine(values)
            .setProperties(RatisSettings.of(folder.path()))
            .setParameters(PeerRpcType.parametersFor(rpc))
            .build();
    try {
      server.start();
      division = server.getDivision(RatisSettings.GROUP);
    } catch (IOException | RuntimeException e) {
      server.close();
      throw new IOException(JavaUtils.unwrapCompletionException(e));
    }
  }

  PeerRpc rpc() {
    return rpc;
  }

  Values values() {
    return values;
  }

  RaftServer.Division division() {
    return division;
  }

  /** Ratis closes itself after some failures, and when it finds that it is no longer a voter. */
  boolean isWorking() {
    return division.getInfo().isAlive() && values.logFailure().isEmpty();
  }

  /**
   * After failing to store a new term, Ratis follows in it all the same, and never stands again. It
   * changes and stores the term under the lock of its group.
   */
  boolean hasStoredTerm() throws IOException {
    synchronized (division) {
      return division.getRaftStorage().getMetadataFile().getMetadata().getTerm()
          == division.getInfo().getCurrentTerm();
    }
  }

  /** Until a leader has treated it as a voter, Ratis takes entries but no other request. */
  boolean hasJoined() {
    return division.getInfo().getLifeCycleState() != LifeCycle.State.STARTING;
  }

  /** Whether it leads in that term, and has applied all that came before. */
  boolean leadsIn(long term) {
    DivisionInfo info = division.getInfo();
    return info.isLeaderReady() && info.getCurrentTerm() == term && isWorking();
  }

  List<UUID> voters() {
    return votingGroups().stream().flatMap(List::stream).distinct().toList();
  }

  /** One group, or two while the voters change. */
  List<List<UUID>> votingGroups() {
    RaftConfiguration voters = division.getRaftConf();
    return Stream.of(voters.getCurrentPeers(), voters.getPreviousPeers())
        .filter(group -> !group.isEmpty())
        .map(RatisSettings::nodeIds)
        .toList();
  }

  boolean isSoleVoter() {
    return votingGroups().equals(List.of(List.of(RatisSettings.nodeId(id))));
  }

  void append(Part part) throws IOException {
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(client)
            .setServerId(id)
            .setGroupId(RatisSettings.GROUP)
            .setCallId(CallId.getAndIncrement())
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(Message.valueOf(part.encode()))
            .build();
    Message answer = await(() -> server.submitClientRequestAsync(request)).getMessage();
    if (answer.getContent().equals(Values.IGNORED.getContent())) {
      throw new IOException("a later term has begun");
    }
  }

  void setVoters(List<UUID> voters) throws IOException {
    await(() ->
        server.setConfigurationAsync(
            new SetConfigurationRequest(
                client,
                id,
                RatisSettings.GROUP,
                CallId.getAndIncrement(),
                RatisSettings.peers(voters))));
  }

  void handOver(UUID voter) throws IOException {
    await(() ->
        server.transferLeadershipAsync(
            new TransferLeadershipRequest(
                client,
                id,
                RatisSettings.GROUP,
                CallId.getAndIncrement(),
                RatisSettings.peerId(voter),
                HANDOVER_TIMEOUT.toMillis())));
  }

  /** Also purges the log. */
  void takeSnapshot() throws IOException {
    await(() ->
        server.snapshotManagementAsync(
            SnapshotManagementRequest.newCreate(
                client, id, RatisSettings.GROUP, CallId.getAndIncrement(), TIMEOUT.toMillis())));
  }

  private RaftClientReply await(
      CheckedSupplier<CompletableFuture<RaftClientReply>, IOException> request) throws IOException {
    RaftClientReply reply;
    try {
      reply = request.get().get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the wait was interrupted");
    } catch (ExecutionException | TimeoutException | RuntimeException e) {
      throw new IOException(e);
    }
    if (!reply.isSuccess()) {
      throw new IOException(values.logFailure().orElse(reply.getException()));
    }
    return reply;
  }

  @Override
  public void close() {
    // The server itself may return before its group has let go of the files.
    try (RaftServer _ = server) {
      division.close();
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Ratis did not close cleanly", e);
    }
  }
}
