package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.state.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Commits a transaction on all of its partitions or on none.
 *
 * <ol>
 *   <li>All but the first partition, the home, prepare. A failure rolls everything back.
 *   <li>The home commits above their timestamps. Its log record is the decision.
 *   <li>The others commit at the home's timestamp, without waiting for a sync.
 * </ol>
 *
 * A partition that holds only locks takes no part, and frees them once the outcome is known. The
 * aggregator stores nothing: the leaves finish whatever a failure leaves undone.
 */
final class CommitProtocol {
  private final HybridClock clock;
  private final Routes routes;
  private final Directory directory;
  private final LongAdder onePhase = new LongAdder();
  private final LongAdder twoPhase = new LongAdder();
  private final LongAdder rolledBack = new LongAdder();
  private final LongAdder unknown = new LongAdder();

  CommitProtocol(HybridClock clock, Routes routes, Directory directory) {
    this.clock = clock;
    this.routes = routes;
    this.directory = directory;
  }

  /**
   * Fails with 1402 or 1180.
   *
   * @param large whether the partitions have segments to write
   */
  void commit(Transaction transaction, Footprint footprint, boolean large) {
    List<Participant> changed = footprint.changed();
    try {
      if (!changed.isEmpty()) {
        commit(transaction, changed, large);
      }
    } finally {
      discard(transaction.id(), footprint.onlyLocked());
    }
  }

  private void commit(Transaction transaction, List<Participant> changed, boolean large) {
    long id = transaction.id();
    Participant home = changed.getFirst();
    List<Participant> others = changed.subList(1, changed.size());
    if (large) {
      // Else the home would write its segments after the others, while readers wait for those.
      requireAll(transaction, changed, changed, (leaf, led) -> leaf.writeOut(led, id));
    }
    if (!others.isEmpty()) {
      int homeIndex = home.primary().index();
      requireAll(
          transaction,
          changed,
          others,
          (leaf, led) -> clock.observe(leaf.prepare(led, id, homeIndex)));
      if (!home.leaf().isReachable()) {
        Outage loss = home.lost();
        transaction.outages().note(loss);
        throw rollBack(id, changed, loss.error());
      }
    }
    long timestamp = decide(transaction, changed);
    clock.observe(timestamp);
    (others.isEmpty() ? onePhase : twoPhase).increment();
    // The transaction is committed whether or not these hear of it.
    Participant.tellLeaves(others, (leaf, led) -> leaf.commitPrepared(led, id, timestamp));
    publish(timestamp);
  }

  /** Makes a call to some of the participants, and rolls back if it fails anywhere. */
  private void requireAll(
      Transaction transaction,
      List<Participant> all,
      List<Participant> called,
      BiConsumer<Leaf, List<Primary>> call) {
    List<RuntimeException> failures =
        Participant.tellLeaves(
            called,
            (leaf, led) -> {
              try {
                call.accept(leaf, led);
              } catch (SqlException e) {
                noteIfOutage(transaction, led, e);
                throw e;
              }
            });
    if (!failures.isEmpty()) {
      throw rollBack(transaction.id(), all, failures.getFirst());
    }
  }

  private long decide(Transaction transaction, List<Participant> changed) {
    long id = transaction.id();
    Participant home = changed.getFirst();
    List<Integer> prepared = new ArrayList<>(changed.size() - 1);
    changed.subList(1, changed.size()).forEach(each -> prepared.add(each.primary().index()));
    long floor = clock.next();
    try {
      return home.leaf().commit(home.primary(), id, floor, prepared);
    } catch (RuntimeException e) {
      boolean refused =
          e instanceof SqlException error
              && (error.code() == ErrorCode.TRANSACTION_ROLLED_BACK
                  || error.code() == ErrorCode.NOT_PRIMARY);
      Outcome outcome =
          refused ? new Outcome.RolledBack() : ask(home.primary().partition(), id, floor, e);
      return switch (outcome) {
        case Outcome.Committed(long timestamp) -> timestamp;
        case Outcome.RolledBack _ -> {
          if (e instanceof SqlException error) {
            noteIfOutage(transaction, List.of(home.primary()), error);
          }
          throw rollBack(id, changed, e);
        }
        case Outcome.Pending _, Outcome.Unknown _ -> throw outcomeUnknown(e);
      };
    }
  }

  /** Asks whichever copy leads the home now. The abort ends a commit that has not arrived. */
  private Outcome ask(PartitionId home, long transaction, long floor, RuntimeException cause) {
    try {
      return routes.onPrimary(
          home,
          () -> false,
          (member, primary) -> {
            member.leaf().abort(List.of(primary), transaction);
            Outcome outcome = member.leaf().outcome(primary, transaction, floor);
            if (outcome instanceof Outcome.Pending) {
              throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "the commit has not ended");
            }
            return outcome;
          });
    } catch (RuntimeException e) {
      cause.addSuppressed(new IllegalStateException("the home cannot tell the outcome", e));
      return new Outcome.Unknown();
    }
  }

  /** For a transaction that is certain to be rolled back. */
  private void noteIfOutage(Transaction transaction, List<Primary> primaries, SqlException cause) {
    if (Outage.isLoss(cause) || cause.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
      transaction
          .outages()
          .note(Outage.unavailable(Outage.Kind.PASSING, cause, primaries, routes.catalog()));
    }
  }

  private void publish(long timestamp) {
    try {
      directory.oracle().publish(timestamp);
    } catch (SqlException _) {
      // The commit stands. After so long, any leader has its timestamp from the leaves' heartbeats.
    }
  }

  private SqlException rollBack(long transaction, List<Participant> all, RuntimeException cause) {
    abort(transaction, all, List.of());
    return Leaf.rolledBack(cause);
  }

  void abort(long transaction, List<Participant> changed, List<Participant> more) {
    if (!changed.isEmpty()) {
      rolledBack.increment();
    }
    discard(transaction, Stream.concat(changed.stream(), more.stream()).toList());
  }

  /** Never fails: a leaf that cannot be told aborts by itself, or asks the home. */
  private static void discard(long transaction, List<Participant> participants) {
    Participant.tellLeaves(participants, (leaf, led) -> leaf.abort(led, transaction));
  }

  private SqlException outcomeUnknown(RuntimeException cause) {
    unknown.increment();
    return new SqlException(
        ErrorCode.COMMIT_OUTCOME_UNKNOWN,
        "Got an error during COMMIT, and the outcome is unknown: all of the transaction's rows are"
            + " stored or none is. "
            + cause.getMessage(),
        cause);
  }

  CommitCounts counts() {
    return new CommitCounts(onePhase.sum(), twoPhase.sum(), rolledBack.sum(), unknown.sum());
  }
}
