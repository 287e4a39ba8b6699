package io.teraleaf.cluster.consensus;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.statemachine.SnapshotInfo;

/**
 * Brings one follower's log level with the leader's. Ratis's plain appender takes whatever a
 * follower has as matching when it answers a heartbeat, and can miss the signal of a new entry.
 */
final class Appender extends LogAppenderBase {
  private static final System.Logger LOGGER = System.getLogger(Appender.class.getName());

  private final Semaphore wakeups = new Semaphore(0);

  Appender(RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
    super(server, leader, follower);
  }

  @Override
  public void notifyLogAppender() {
    wakeups.release();
  }

  @Override
  public long getCallId() {
    return CallId.get();
  }

  @Override
  public Comparator<Long> getCallIdComparator() {
    return CallId.getComparator();
  }

  @Override
  public void run() throws InterruptedException {
    // Starting at the end spares a seat that was a voter before the entries that it has.
    getFollower().setNextIndex(getRaftLog().getNextIndex() - 1);
    getFollower().setAttemptedToInstallSnapshot();
    while (isRunning()) {
      try {
        send();
        awaitEntries();
      } catch (IOException | RuntimeException e) {
        LOGGER.log(System.Logger.Level.DEBUG, "A follower could not be reached", e);
        Thread.sleep(RatisSettings.HEARTBEAT);
      }
    }
  }

  private void awaitEntries() throws InterruptedException {
    long deadline = System.nanoTime() + RatisSettings.HEARTBEAT.toNanos();
    while (!hasAppendEntries()
        && wakeups.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      wakeups.drainPermits();
    }
  }

  private void send() throws IOException {
    long next = getFollower().getNextIndex();
    TermIndex previous = getPrevious(next);
    boolean isPurged = next == 0 ? getRaftLog().getTermIndex(0) == null : previous == null;
    if (isPurged) {
      install(getServer().getStateMachine().getLatestSnapshot());
      return;
    }
    List<LogEntryProto> entries = entriesFrom(next);
    getFollower().updateLastRpcSendTime(entries.isEmpty());
    AppendEntriesReplyProto reply =
        getServerRpc()
            .appendEntries(
                getLeaderState()
                    .newAppendEntriesRequestProto(
                        getFollower(), entries, previous, CallId.getAndIncrement()));
    if (reply.getResult() == AppendEntriesReplyProto.AppendResult.NOT_LEADER) {
      throw refusedIn(reply.getTerm());
    }
    getFollower().updateLastRpcResponseTime();
    if (reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS) {
      if (!entries.isEmpty()) {
        matchUpTo(entries.getLast().getIndex());
      }
    } else if (reply.getNextIndex() > next) {
      // It has committed these entries already.
      matchUpTo(reply.getNextIndex() - 1);
    } else {
      getFollower().setNextIndex(Math.max(reply.getNextIndex(), reply.getFollowerCommit() + 1));
    }
  }

  private List<LogEntryProto> entriesFrom(long first) throws IOException {
    List<LogEntryProto> entries = new ArrayList<>();
    long end = getRaftLog().getNextIndex();
    for (long index = first, bytes = 0; index < end && bytes < RatisSettings.PART_BYTES; index++) {
      LogEntryProto entry = getRaftLog().get(index);
      if (entry == null) {
        throw new IOException("Entry " + index + " has just been purged");
      }
      entries.add(entry);
      bytes += entry.getSerializedSize();
    }
    return entries;
  }

  private void install(SnapshotInfo snapshot) throws IOException {
    for (InstallSnapshotRequestProto request :
        newInstallSnapshotRequests(UUID.randomUUID().toString(), snapshot)) {
      InstallSnapshotReplyProto reply = getServerRpc().installSnapshot(request);
      if (reply.getResult() == InstallSnapshotResult.ALREADY_INSTALLED) {
        break;
      }
      if (reply.getResult() != InstallSnapshotResult.SUCCESS) {
        throw refusedIn(reply.getTerm());
      }
      getFollower().updateLastRpcResponseTime();
    }
    matchUpTo(snapshot.getIndex());
  }

  private void matchUpTo(long index) {
    getFollower().updateMatchIndex(index);
    getFollower().setNextIndex(index + 1);
    getLeaderState().onFollowerSuccessAppendEntries(getFollower());
  }

  private IOException refusedIn(long followerTerm) {
    onFollowerTerm(followerTerm);
    return new IOException("Refused by a follower in term " + followerTerm);
  }
}
