package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.transaction.LockWait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a cycle through each transaction that begins to wait, and breaks it.
 *
 * <p>Every wait is reported here once its leaf lists it, so the last to join a cycle finds all the
 * others waiting. A wait for a transaction that is not itself waiting costs one look at the
 * waiter's leaves. The leaves are not all read at one instant, so a cycle counts only if a second
 * reading shows it again, with the same statements and no undo between.
 */
final class DeadlockDetector {
  /** A waiter as it was when its waits were read. */
  private record Seen(Waiter waiter, int undoCount) {}

  private final LongFunction<@Nullable Waiter> waiters;
  private final AtomicLong lastTicket = new AtomicLong();
  private final LongAdder waits = new LongAdder();
  private final LongAdder timeouts = new LongAdder();
  private final LongAdder deadlocks = new LongAdder();

  /** {@code waiters} gives the running statement of a transaction. */
  DeadlockDetector(LongFunction<@Nullable Waiter> waiters) {
    this.waiters = waiters;
  }

  /** Throws if the wait is to end. */
  void onWait(Waiter waiter) {
    if (waiter.noteWait(lastTicket::incrementAndGet)) {
      waits.increment();
    }
    // One waiter may close several cycles.
    for (List<Seen> cycle = findCycle(waiter); isReal(cycle); cycle = findCycle(waiter)) {
      chooseVictim(cycle).ifPresent(Waiter::wake);
    }
    waiter.check();
  }

  /** Each of the result waits for the next, and the last for the first. Empty if there is none. */
  private List<Seen> findCycle(Waiter start) {
    WaitGraph graph = new WaitGraph();
    Map<Long, Seen> reachedFrom = new HashMap<>();
    Queue<Seen> unexplored = new ArrayDeque<>(List.of(new Seen(start, start.undoCount())));
    while (!start.isStopped() && !unexplored.isEmpty()) {
      Seen seen = unexplored.remove();
      for (long holder : graph.holdersAwaitedBy(seen.waiter())) {
        if (holder == start.transactionId) {
          List<Seen> cycle = new ArrayList<>();
          for (Seen at = seen; at != null; at = reachedFrom.get(at.waiter().transactionId)) {
            cycle.add(at);
          }
          return cycle.reversed();
        }
        Waiter next = waiters.apply(holder);
        if (next != null
            && next.isWaiting()
            && !next.isStopped()
            && reachedFrom.putIfAbsent(holder, seen) == null) {
          unexplored.add(new Seen(next, next.undoCount()));
        }
      }
    }
    return List.of();
  }

  private static boolean isReal(List<Seen> cycle) {
    WaitGraph graph = new WaitGraph();
    for (int index = 0; index < cycle.size(); index++) {
      long holder = cycle.get((index + 1) % cycle.size()).waiter().transactionId;
      if (!graph.holdersAwaitedBy(cycle.get(index).waiter()).contains(holder)) {
        return false;
      }
    }
    return cycle.size() > 1;
  }

  /** The one with the fewest changes, and of those the last to wait; none if the cycle is gone. */
  private synchronized Optional<Waiter> chooseVictim(List<Seen> cycle) {
    for (Seen seen : cycle) {
      Waiter waiter = seen.waiter();
      if (!waiter.isWaiting() || waiter.isStopped() || waiter.undoCount() != seen.undoCount()) {
        return Optional.empty();
      }
    }
    Optional<Waiter> victim =
        cycle.stream()
            .map(Seen::waiter)
            .min(
                Comparator.comparingLong((Waiter waiter) -> waiter.footprint.rowsWritten())
                    .thenComparingLong(waiter -> -waiter.ticket()))
            .filter(waiter ->
                waiter.stop(
                    new SqlException(
                        ErrorCode.DEADLOCK,
                        "Deadlock found when trying to get lock; try restarting transaction")));
    victim.ifPresent(_ -> deadlocks.increment());
    return victim;
  }

  void noteTimeout() {
    timeouts.increment();
  }

  LockCounts counts() {
    return new LockCounts(waits.sum(), timeouts.sum(), deadlocks.sum());
  }

  /** One reading of the waits. It asks a leaf once, and only if a waiter has been there. */
  private static final class WaitGraph {
    private final Set<Leaf> asked = new HashSet<>();
    private final Map<Long, Set<Long>> holders = new HashMap<>();

    Set<Long> holdersAwaitedBy(Waiter waiter) {
      for (Leaf leaf : waiter.footprint.leaves()) {
        if (asked.add(leaf)) {
          for (LockWait wait : waitsOn(leaf)) {
            if (wait.waiter() != wait.holder()) {
              holders.computeIfAbsent(wait.waiter(), _ -> new HashSet<>()).add(wait.holder());
            }
          }
        }
      }
      return holders.getOrDefault(waiter.transactionId, Set.of());
    }

    private static List<LockWait> waitsOn(Leaf leaf) {
      try {
        return leaf.waits();
      } catch (SqlException e) {
        // The waits on a lost leaf end with it, and any other is reported again.
        return List.of();
      }
    }
  }
}
