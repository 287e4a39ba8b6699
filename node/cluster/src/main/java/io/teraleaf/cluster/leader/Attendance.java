package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a leader knows of one online life of a node. Guarded by the {@link Roster}.
 *
 * <pre>
 * unheard -> heard     its first heartbeat; it may hold a lease from an earlier leader until then
 * heard   -> heard     each heartbeat moves the deadline, and is granted a lease
 * either  -> (gone)    the deadline passes, or it leaves. It is granted nothing from then on,
 *                      and only after that does the catalog say that it is offline
 * </pre>
 */
final class Attendance {
  final long life;
  final boolean aggregator;
  private long deadlineNanos;
  private @Nullable Line line;
  private long beatClock;
  private long oldestInUse;
  private Map<PartitionId, CopyReport> reports = Map.of();

  private long grantClock = -1;
  private long grantedRound;
  private long completedRound;

  Attendance(NodeEntry node, long deadlineNanos) {
    this.life = node.life();
    this.aggregator = node.role().isAggregator();
    this.deadlineNanos = deadlineNanos;
  }

  /** Tells whether the heartbeat has news for the planner. */
  boolean hear(Heartbeat beat, Line cameBy, long newDeadlineNanos) {
    if (beat.state() == Heartbeat.State.WORKING) {
      deadlineNanos = newDeadlineNanos;
    }
    // One that its sender gave up on may arrive after the next.
    if (beat.clock() < beatClock) {
      return false;
    }
    boolean news =
        line == null
            || reports.size() != beat.reports().size()
            || !beat.reports().stream().allMatch(this::isKnown);
    line = cameBy;
    beatClock = beat.clock();
    oldestInUse = beat.oldestInUse();
    reports = ClusterView.byPartition(beat.reports());
    if (beat.heard() == grantClock) {
      completedRound = grantedRound;
    }
    return news;
  }

  private boolean isKnown(CopyReport report) {
    CopyReport last = reports.get(report.partition());
    return last != null && last.state() == report.state() && last.epoch() == report.epoch();
  }

  /** Notes a grant whose content is no older than the start of a round. */
  void granted(long clock, long round) {
    grantClock = clock;
    grantedRound = round;
  }

  boolean hasCompleted(long round) {
    return completedRound >= round;
  }

  void postpone(long nanos) {
    deadlineNanos += nanos;
  }

  long nanosLeft(long nowNanos) {
    return deadlineNanos - nowNanos;
  }

  /** Empty while it is unheard. */
  Optional<Line> line() {
    return Optional.ofNullable(line);
  }

  /** Zero while it is unheard. */
  long oldestInUse() {
    return oldestInUse;
  }

  Map<PartitionId, CopyReport> reports() {
    return reports;
  }
}
