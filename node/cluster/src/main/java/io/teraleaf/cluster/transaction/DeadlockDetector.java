package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.ForeignWaits.Wait;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.transaction.LockWait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a cycle through each transaction that begins to wait, and breaks it.
 *
 * <p>Every wait is reported to the waiter's aggregator once its leaf lists it, so the last to join
 * a cycle finds all the others waiting. A wait for a transaction that is not itself waiting costs
 * one look at the waiter's leaves, and one question if the holder is another aggregator's. The
 * leaves are not all read at one instant, so a cycle counts only if a second reading shows it
 * again, with the same statements and no undo between. Aggregators that find one cycle choose the
 * same victim.
 */
final class DeadlockDetector {
  private final LongFunction<@Nullable Waiter> waiters;
  private final HybridClock clock;
  private final ForeignWaits foreign;
  private final LongAdder waits = new LongAdder();
  private final LongAdder timeouts = new LongAdder();
  private final LongAdder deadlocks = new LongAdder();

  /** {@code waiters} gives the running statement of one of this aggregator's transactions. */
  DeadlockDetector(LongFunction<@Nullable Waiter> waiters, HybridClock clock, Directory directory) {
    this.waiters = waiters;
    this.clock = clock;
    foreign = new ForeignWaits(directory);
  }

  void serveOtherAggregators() {
    foreign.serve(
        transaction -> new Reading().ofOwn(transaction),
        victim -> stop(victim, List.of(victim)).ifPresent(Waiter::wake));
  }

  /** Throws if the wait is to end. */
  void onWait(Waiter waiter) {
    if (waiter.noteWait(clock::next)) {
      waits.increment();
    }
    // One waiter may close several cycles.
    List<WaitState> cycle = findCycle(waiter.transactionId);
    while (isReal(cycle) && tryToBreak(cycle)) {
      cycle = findCycle(waiter.transactionId);
    }
    waiter.check();
  }

  /** Each of the result waits for the next, and the last for the first. Empty if there is none. */
  private List<WaitState> findCycle(long start) {
    Reading reading = new Reading();
    Map<Long, WaitState> reachedFrom = new HashMap<>();
    Queue<Wait> unexplored = new ArrayDeque<>();
    reading.ofOwn(start).ifPresent(unexplored::add);
    while (!unexplored.isEmpty()) {
      Wait wait = unexplored.remove();
      for (long holder : wait.holders()) {
        if (holder == start) {
          List<WaitState> cycle = new ArrayList<>();
          for (WaitState at = wait.state(); at != null; at = reachedFrom.get(at.transaction())) {
            cycle.add(at);
          }
          return cycle.reversed();
        }
        if (reachedFrom.putIfAbsent(holder, wait.state()) == null) {
          reading.of(holder).ifPresent(unexplored::add);
        }
      }
    }
    return List.of();
  }

  private boolean isReal(List<WaitState> cycle) {
    Reading reading = new Reading();
    for (int index = 0; index < cycle.size(); index++) {
      WaitState seen = cycle.get(index);
      long holder = cycle.get((index + 1) % cycle.size()).transaction();
      if (reading
          .of(seen.transaction())
          .filter(wait -> wait.state().equals(seen) && wait.holders().contains(holder))
          .isEmpty()) {
        return false;
      }
    }
    return cycle.size() > 1;
  }

  /** Tells whether it is worth looking again. */
  private boolean tryToBreak(List<WaitState> cycle) {
    WaitState victim = Collections.min(cycle, WaitState.CHEAPEST_FIRST);
    if (waiters.apply(victim.transaction()) == null) {
      return isAsSeen(cycle.getFirst()) && foreign.breakWait(victim);
    }
    List<WaitState> own =
        cycle.stream().filter(each -> waiters.apply(each.transaction()) != null).toList();
    stop(victim, own).ifPresent(Waiter::wake);
    return true;
  }

  /** Gives the victim, unless one of this aggregator's part of the cycle has moved on. */
  private synchronized Optional<Waiter> stop(WaitState victim, List<WaitState> own) {
    Waiter waiter = waiters.apply(victim.transaction());
    if (waiter == null
        || !own.stream().allMatch(this::isAsSeen)
        || !waiter.stop(
            new SqlException(
                ErrorCode.DEADLOCK,
                "Deadlock found when trying to get lock; try restarting transaction"))) {
      return Optional.empty();
    }
    deadlocks.increment();
    return Optional.of(waiter);
  }

  private boolean isAsSeen(WaitState seen) {
    Waiter waiter = waiters.apply(seen.transaction());
    return waiter != null && seen.equals(waiter.state());
  }

  void noteTimeout() {
    timeouts.increment();
  }

  LockCounts counts() {
    return new LockCounts(waits.sum(), timeouts.sum(), deadlocks.sum());
  }

  /** One reading of the waits. It asks a leaf once, and only if a waiter has been there. */
  private final class Reading {
    private final Set<Leaf> asked = new HashSet<>();
    private final Map<Long, Set<Long>> holders = new HashMap<>();

    Optional<Wait> of(long transaction) {
      return waiters.apply(transaction) != null ? ofOwn(transaction) : foreign.read(transaction);
    }

    Optional<Wait> ofOwn(long transaction) {
      Waiter waiter = waiters.apply(transaction);
      WaitState state = waiter == null ? null : waiter.state();
      if (waiter == null || state == null) {
        return Optional.empty();
      }
      // The waits on a lost leaf end with it, and any other is reported again.
      Parallel.attemptInTurn(waiter.footprint.leaves(), this::ask);
      return Optional.of(new Wait(state, List.copyOf(holders.getOrDefault(transaction, Set.of()))));
    }

    private void ask(Leaf leaf) {
      if (asked.add(leaf)) {
        for (LockWait wait : leaf.waits()) {
          if (wait.waiter() != wait.holder()) {
            holders.computeIfAbsent(wait.waiter(), _ -> new LinkedHashSet<>()).add(wait.holder());
          }
        }
      }
    }
  }
}
