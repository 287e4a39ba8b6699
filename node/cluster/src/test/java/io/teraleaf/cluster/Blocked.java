package io.teraleaf.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Work on a thread of its own, which is expected to wait for a lock. */
final class Blocked {
  private final CompletableFuture<Optional<ErrorCode>> outcome;

  private Blocked(Runnable work) {
    outcome = CompletableFuture.supplyAsync(() -> failureOf(work), Thread::startVirtualThread);
  }

  /** Returns once the transaction waits. */
  static Blocked in(Transaction transaction, Runnable work) {
    Blocked blocked = new Blocked(work);
    SimulatedCluster.awaitThat(() -> transaction.isWaitingForLock() || blocked.outcome.isDone());
    assertThat(blocked.outcome).isNotDone();
    return blocked;
  }

  static Optional<ErrorCode> failureOf(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (SqlException e) {
      return Optional.of(e.code());
    }
  }

  void succeeds() {
    assertThat(outcome.join()).isEmpty();
  }

  void failsWith(ErrorCode... codes) {
    assertThat(outcome.join().orElseThrow()).isIn(List.of(codes));
  }
}
