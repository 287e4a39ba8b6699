package io.teraleaf.storage;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.replica.Followers;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.transaction.Commits;
import io.teraleaf.storage.transaction.Snapshots;
import io.teraleaf.storage.transaction.Staging;
import io.teraleaf.storage.transaction.Transactions;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts of a partition that exist only while it is the primary, for one epoch. */
final class PrimaryRole {
  private static final long DRAIN_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  final Gate gate = new Gate();
  final Followers followers;
  final Transactions transactions;
  final Commits commits;
  final Snapshots snapshots;
  final Flusher flusher;
  final Merger merger;

  /** Whether new transactions wait. */
  private boolean draining;

  PrimaryRole(
      Resources resources,
      SegmentFolder folder,
      PartitionState state,
      Journal journal,
      Followers followers) {
    this.followers = followers;
    Staging staging =
        new Staging(
            folder,
            resources.memory,
            resources.limits,
            gate::requireOpen,
            resources::noteBulkWrite);
    transactions = new Transactions(staging, resources.clock, state, journal);
    commits = new Commits(resources.clock, state, journal, transactions);
    snapshots = new Snapshots(folder, state, transactions, resources.options.waitLimit());
    flusher = new Flusher(resources, folder, state, journal, commits);
    merger = new Merger(resources, folder, state, commits, gate);
  }

  /** A failure stands only if this is still the primary, as it may rest on rows that are stale. */
  <T> T call(Function<PrimaryRole, T> work) {
    try {
      return gate.call(() -> work.apply(this));
    } catch (SqlException e) {
      followers.requireCurrent();
      throw e;
    }
  }

  /** Gives what was read only if no other copy can have changed it. */
  <T> T read(Function<PrimaryRole, T> reader) {
    T found = call(reader);
    followers.requireCurrent();
    return found;
  }

  synchronized void begin(long transactionId) {
    try {
      while (draining && gate.isOpen() && !transactions.openIds().contains(transactionId)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
    gate.requireOpen();
    followers.requireOpen();
    transactions.begin(transactionId);
  }

  long commit(long transactionId, long aboveTimestamp, boolean decides) {
    return gate.call(() -> {
      requireEnoughFor(transactionId);
      long timestamp = commits.commit(transactionId, aboveTimestamp, decides);
      try {
        followers.requireEnough();
      } catch (SqlException e) {
        throw new SqlException(ErrorCode.COMMIT_OUTCOME_UNKNOWN, e.getMessage(), e);
      }
      return timestamp;
    });
  }

  long prepare(long transactionId, int home) {
    return gate.call(() -> {
      requireEnoughFor(transactionId);
      long timestamp = commits.prepare(transactionId, home);
      requireEnoughFor(transactionId);
      return timestamp;
    });
  }

  private void requireEnoughFor(long transactionId) {
    try {
      followers.requireEnough();
    } catch (SqlException e) {
      commits.abort(transactionId);
      throw e;
    }
  }

  Outcome outcome(long transactionId, long floor) {
    Outcome outcome = read(_ -> commits.outcome(transactionId, floor));
    if (outcome instanceof Outcome.Committed && floor != Long.MAX_VALUE) {
      followers.requireEnough();
    }
    return outcome;
  }

  TableSnapshot snapshot(long tableId, ReadView view, @Nullable Seek seek) {
    TableSnapshot snapshot = null;
    try {
      snapshot = snapshots.take(tableId, view, seek);
      // The end aborts transactions, whose own rows would then be missing.
      gate.requireOpen();
      followers.requireCurrent();
      return snapshot;
    } catch (SqlException e) {
      if (snapshot != null) {
        snapshot.close();
      }
      followers.requireOpen();
      throw e;
    }
  }

  /** See {@link Replica#drain}. */
  synchronized Set<Long> drain(Duration limit) {
    draining = true;
    long start = System.nanoTime();
    try {
      while (!transactions.openIds().isEmpty() && System.nanoTime() - start < limit.toNanos()) {
        TimeUnit.NANOSECONDS.timedWait(this, DRAIN_POLL_NANOS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    Set<Long> open = new TreeSet<>(transactions.openIds());
    draining = open.isEmpty();
    notifyAll();
    return open;
  }

  /**
   * Fails later calls with this error, aborts what is active, and waits for the calls under way.
   */
  void stop(Supplier<SqlException> reason) {
    gate.shut(reason);
    synchronized (this) {
      notifyAll();
    }
    // This ends lock waits, which the gate would otherwise wait for.
    transactions.abortActive();
    gate.close();
    transactions.abortActive();
  }
}
