package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.threads.Changes;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that may hold a lease. A *round* is complete once each has acted on a grant that was
 * made after the round began.
 */
final class Roster {
  private final Timing timing;
  private final Map<UUID, Attendance> present = new LinkedHashMap<>();
  private final Map<UUID, Long> absentSince = new LinkedHashMap<>();
  private final Changes progress = new Changes();
  private final long startNanos = System.nanoTime();
  private long lastSweepNanos = startNanos;
  private long round;
  private volatile boolean closed;

  Roster(Catalog catalog, Timing timing) {
    this.timing = timing;
    catalog.nodes().stream().filter(NodeEntry::online).forEach(this::enter);
  }

  /** For a life that the catalog has online. */
  synchronized void enter(NodeEntry node) {
    if (find(node) == null) {
      present.put(node.id(), new Attendance(node, nextDeadline()));
      progress.announce();
    }
  }

  synchronized boolean isPresent(NodeEntry node) {
    return find(node) != null;
  }

  /** Tells whether the heartbeat has news for the planner. It is ignored if its life is gone. */
  synchronized boolean hear(Heartbeat beat, Line line) {
    Attendance attendance = find(beat.entry());
    if (attendance == null) {
      return false;
    }
    progress.announce();
    return attendance.hear(beat, line, nextDeadline());
  }

  private @Nullable Attendance find(NodeEntry node) {
    Attendance attendance = present.get(node.id());
    return attendance != null && attendance.life == node.life() ? attendance : null;
  }

  private long nextDeadline() {
    return System.nanoTime() + timing.silence().toNanos();
  }

  /**
   * Whether the life that is present may be running beside a new one. One that this leader has not
   * heard from is taken to have ended, unless an earlier leader found otherwise.
   */
  synchronized boolean mayBeRunning(UUID node, boolean contested) {
    Attendance attendance = present.get(node);
    return attendance != null && attendance.line().map(Line::isOpen).orElse(contested);
  }

  /** Whether a node has been heard from within the last few intervals. */
  synchronized boolean isResponsive(UUID node) {
    Attendance attendance = present.get(node);
    return attendance != null
        && attendance.line().filter(Line::isOpen).isPresent()
        && attendance.nanosLeft(System.nanoTime())
            > timing.silence().minus(timing.answer()).toNanos();
  }

  synchronized void leave(NodeEntry node) {
    if (find(node) != null) {
      takeOut(node.id());
    }
  }

  /**
   * Takes out the nodes whose leases have ended. The leader's own pauses count against nobody. An
   * earlier life of the leader is not spared, or it could keep the present one out for ever.
   */
  synchronized void sweep(UUID leader, long leadersLife) {
    long now = System.nanoTime();
    long paused = Math.max(0, now - lastSweepNanos - 2 * timing.interval().toNanos());
    lastSweepNanos = now;
    for (Map.Entry<UUID, Attendance> node : List.copyOf(present.entrySet())) {
      Attendance attendance = node.getValue();
      attendance.postpone(paused);
      boolean leads = node.getKey().equals(leader) && attendance.life == leadersLife;
      if (attendance.nanosLeft(now) < 0 && !leads) {
        takeOut(node.getKey());
      }
    }
  }

  private void takeOut(UUID node) {
    present.remove(node);
    absentSince.put(node, System.nanoTime());
    progress.announce();
  }

  /** Asks every node for a heartbeat now. */
  void wakeAll() {
    lines().forEach(Line::wake);
  }

  private synchronized List<Line> lines() {
    return present.values().stream().flatMap(attendance -> attendance.line().stream()).toList();
  }

  synchronized long round() {
    return round;
  }

  /** Tells whether a round is waiting for the node. */
  synchronized boolean granted(NodeEntry node, long clock, long roundBefore) {
    Attendance attendance = find(node);
    if (attendance == null) {
      return false;
    }
    attendance.granted(clock, roundBefore);
    return !attendance.hasCompleted(round);
  }

  /** Returns once a new round is complete, or every lease from before it has ended. */
  void awaitRound(boolean aggregatorsOnly) {
    long awaited = beginRound();
    wakeAll();
    progress.await(timing.silence(), () -> closed || isComplete(awaited, aggregatorsOnly));
    if (closed) {
      throw Leader.notLeading();
    }
  }

  private synchronized long beginRound() {
    return ++round;
  }

  private synchronized boolean isComplete(long awaited, boolean aggregatorsOnly) {
    return present.values().stream()
        .allMatch(node -> node.hasCompleted(awaited) || (aggregatorsOnly && !node.aggregator));
  }

  synchronized long oldestInUse() {
    long oldest = Long.MAX_VALUE;
    for (Attendance attendance : present.values()) {
      if (attendance.aggregator) {
        oldest = Math.min(oldest, attendance.oldestInUse());
      }
    }
    return oldest;
  }

  synchronized Map<UUID, Map<PartitionId, CopyReport>> reports(Catalog catalog) {
    Map<UUID, Map<PartitionId, CopyReport>> reports = new LinkedHashMap<>();
    for (NodeEntry leaf : catalog.leaves()) {
      Attendance attendance = find(leaf);
      if (leaf.online() && attendance != null && attendance.line().isPresent()) {
        reports.put(leaf.id(), attendance.reports());
      }
    }
    return reports;
  }

  synchronized Map<UUID, Duration> offlineFor(Catalog catalog) {
    Map<UUID, Duration> times = new LinkedHashMap<>();
    for (NodeEntry node : catalog.nodes()) {
      if (!node.online()) {
        long since = absentSince.getOrDefault(node.id(), startNanos);
        times.put(node.id(), Duration.ofNanos(System.nanoTime() - since));
      }
    }
    return times;
  }

  void close() {
    closed = true;
    progress.announce();
  }
}
