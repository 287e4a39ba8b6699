package io.teraleaf.cluster.consensus;

import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.ProtoUtils;
import org.jspecify.annotations.Nullable;

/** The state machine: named values. Ratis changes it from one thread, and any may read it. */
final class Values extends BaseStateMachine {
  /** The answer to an entry that missed its term. */
  static final Message IGNORED = Message.valueOf("ignored");

  private static final byte[] NO_DRAFT = {};
  private static final long MIN_LOG_BYTES = 2 << 20;

  // What an entry is taken to cost beyond its bytes. A term's first one also starts a file.
  private static final int ENTRY_COST_BYTES = 1 << 10;
  private static final int VOTERS_COST_BYTES = 128 << 10;

  private final SnapshotFolder snapshots;
  private final Runnable onChange;
  private final Map<String, byte[]> values = new ConcurrentHashMap<>();
  private byte[] draft = NO_DRAFT;

  /** Empty while they change. */
  private List<UUID> voters = List.of();

  /** By entry. Ratis also announces the leader's newest, which need not be committed. */
  private final Map<Long, RaftConfigurationProto> announcedVoters = new ConcurrentHashMap<>();

  private final AtomicLong loggedBytes = new AtomicLong();
  private volatile @Nullable Throwable logFailure;

  Values(SnapshotFolder snapshots, Optional<Image> image, Runnable onChange) {
    this.snapshots = snapshots;
    this.onChange = onChange;
    image.ifPresent(this::restore);
  }

  Optional<byte[]> read(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** After one, Ratis fails every write until it is started again. */
  Optional<Throwable> logFailure() {
    return Optional.ofNullable(logFailure);
  }

  boolean isSnapshotDue() {
    return loggedBytes.get()
        > MIN_LOG_BYTES + 4 * values.values().stream().mapToLong(value -> value.length).sum();
  }

  private void restore(Image image) {
    values.putAll(image.values());
    draft = image.draft();
    voters = image.voters();
    loggedBytes.set(0);
    setLastAppliedTermIndex(TermIndex.valueOf(image.last().term(), image.last().index()));
  }

  Position lastApplied() {
    TermIndex last = getLastAppliedTermIndex();
    return last == null ? Position.NONE : new Position(last.getTerm(), last.getIndex());
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage)
      throws IOException {
    super.initialize(server, group, storage);
    getLifeCycle().transition(LifeCycle.State.STARTING);
    getLifeCycle().transition(LifeCycle.State.RUNNING);
  }

  /** Ratis pauses it for each piece of a snapshot that the leader sends. */
  @Override
  public void pause() {
    if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
      getLifeCycle().transition(LifeCycle.State.PAUSED);
    }
  }

  @Override
  public void reinitialize() {
    snapshots.load().ifPresent(this::restore);
    getLifeCycle().transition(LifeCycle.State.STARTING);
    getLifeCycle().transition(LifeCycle.State.RUNNING);
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return new SnapshotStorage(snapshots);
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    Part part = Part.decode(entry.getStateMachineLogEntry().getLogData());
    boolean isInTerm = part.term() == entry.getTerm();
    if (isInTerm) {
      apply(part);
    }
    loggedBytes.addAndGet(ENTRY_COST_BYTES + part.bytes().length);
    updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    return CompletableFuture.completedFuture(isInTerm ? Message.EMPTY : IGNORED);
  }

  /** A term writes one value at a time, and nothing after a failure. */
  private void apply(Part part) {
    if (part.offset() == 0) {
      draft = new byte[part.valueBytes()];
    }
    System.arraycopy(part.bytes(), 0, draft, part.offset(), part.bytes().length);
    if (part.isLast()) {
      values.put(part.name(), draft);
      draft = NO_DRAFT;
    }
  }

  @Override
  public long takeSnapshot() throws IOException {
    if (voters.isEmpty()) {
      return RaftLog.INVALID_LOG_INDEX;
    }
    Position last = lastApplied();
    try {
      snapshots.store(new Image(last, voters, values, draft));
    } catch (SqlException e) {
      throw new IOException(e);
    }
    loggedBytes.set(0);
    return last.index();
  }

  @Override
  public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto changed) {
    announcedVoters.put(index, changed);
  }

  /** Follows the above for an entry that is applied. */
  @Override
  public void notifyTermIndexUpdated(long term, long index) {
    super.notifyTermIndexUpdated(term, index);
    RaftConfigurationProto changed = announcedVoters.remove(index);
    if (changed != null) {
      loggedBytes.addAndGet(VOTERS_COST_BYTES);
      voters =
          changed.getOldPeersCount() > 0
              ? List.of()
              : RatisSettings.nodeIds(ProtoUtils.toRaftPeers(changed.getPeersList()));
    }
  }

  @Override
  public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
    if (logFailure == null) {
      logFailure = cause;
    }
    onChange.run();
  }

  @Override
  public void notifyLeaderChanged(RaftGroupMemberId member, RaftPeerId leader) {
    onChange.run();
  }

  @Override
  public void notifyLeaderReady() {
    onChange.run();
  }

  @Override
  public void notifyNotLeader(Collection<TransactionContext> pending) {
    onChange.run();
  }
}
