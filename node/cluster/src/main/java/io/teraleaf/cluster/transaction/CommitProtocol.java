package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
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
 * aggregator stores nothing. The {@link Resolver} finishes whatever a failure leaves undone, and
 * has the homes forget.
 */
final class CommitProtocol {
  private final HybridClock clock;
  private final Resolver resolver;
  private final LongAdder onePhase = new LongAdder();
  private final LongAdder twoPhase = new LongAdder();
  private final LongAdder rolledBack = new LongAdder();
  private final LongAdder unknown = new LongAdder();

  CommitProtocol(HybridClock clock, Resolver resolver) {
    this.clock = clock;
    this.resolver = resolver;
  }

  void commit(long transaction, List<Participant> changed, List<Participant> onlyLocked) {
    try {
      if (!changed.isEmpty()) {
        commit(transaction, changed);
      }
    } finally {
      discard(transaction, onlyLocked);
    }
  }

  private void commit(long transaction, List<Participant> participants) {
    Participant home = participants.getFirst();
    if (participants.size() == 1) {
      commitAlone(transaction, home);
      onePhase.increment();
      return;
    }
    boolean settled = false;
    resolver.leaveAlone(transaction);
    try {
      List<Participant> others = participants.subList(1, participants.size());
      long timestamp = decide(transaction, home, others);
      twoPhase.increment();
      settled = announce(transaction, others, timestamp);
    } finally {
      resolver.takeBack(transaction, home.partition().databaseId(), settled);
    }
  }

  private void commitAlone(long transaction, Participant only) {
    try {
      clock.observe(only.leaf().commit(only.partition(), transaction, clock.next(), false));
    } catch (RuntimeException e) {
      discard(transaction, List.of(only));
      if (e instanceof SqlException error && error.code() == ErrorCode.TRANSACTION_ROLLED_BACK) {
        rolledBack.increment();
        throw error;
      }
      throw outcomeUnknown(e);
    }
  }

  private long decide(long transaction, Participant home, List<Participant> others) {
    try {
      Parallel.forEach(
          others,
          other ->
              clock.observe(
                  other.leaf().prepare(other.partition(), transaction, home.partition())));
      home.requireReachable();
    } catch (RuntimeException e) {
      abort(transaction, others, List.of(home));
      throw Leaf.rolledBack(e);
    }
    long timestamp;
    try {
      timestamp = home.leaf().commit(home.partition(), transaction, clock.next(), true);
    } catch (RuntimeException e) {
      OptionalLong outcome = askAfterFailure(transaction, home, e);
      if (outcome.isEmpty()) {
        abort(transaction, others, List.of());
        throw Leaf.rolledBack(e);
      }
      timestamp = outcome.getAsLong();
    }
    clock.observe(timestamp);
    return timestamp;
  }

  private OptionalLong askAfterFailure(long transaction, Participant home, RuntimeException cause) {
    try {
      return home.leaf().outcome(home.partition(), transaction);
    } catch (RuntimeException e) {
      cause.addSuppressed(new IllegalStateException("the home cannot tell the outcome", e));
      throw outcomeUnknown(cause);
    }
  }

  /** Tells whether all were told. The transaction is committed either way. */
  private static boolean announce(long transaction, List<Participant> others, long timestamp) {
    return Participant.tellEach(
            others, other -> other.leaf().commitPrepared(other.partition(), transaction, timestamp))
        .isEmpty();
  }

  void abort(long transaction, List<Participant> changed, List<Participant> more) {
    if (!changed.isEmpty()) {
      rolledBack.increment();
    }
    discard(transaction, Stream.concat(changed.stream(), more.stream()).toList());
  }

  /** Never fails: a leaf that cannot be told aborts by itself, or is told by the resolver. */
  private static void discard(long transaction, List<Participant> participants) {
    Participant.tellEach(participants, each -> each.leaf().abort(each.partition(), transaction));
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
    return new CommitCounts(
        onePhase.sum(),
        twoPhase.sum(),
        rolledBack.sum(),
        unknown.sum(),
        resolver.resolvedCount(),
        resolver.forgottenCount());
  }
}
