package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.leader.LeaderCalls;
import io.teraleaf.cluster.leader.LeaderLink;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * An aggregator's timestamps. They come from the leader, so that each aggregator sees what any has
 * acknowledged, whatever their clocks say. Callers that arrive during one exchange share the next.
 */
public final class Oracle {
  private static final class Exchange {
    final CompletableFuture<Long> answer = new CompletableFuture<>();
    final CompletableFuture<Boolean> turn = new CompletableFuture<>();
  }

  private final Standing standing;
  private final HybridClock clock;
  private final LeaderLink link;
  private final LeaderCalls calls;
  private @Nullable Exchange next;
  private boolean underWay;

  /** Every later snapshot is above this. */
  private volatile long published;

  Oracle(Standing standing, HybridClock clock, LeaderLink link) {
    this.standing = standing;
    this.clock = clock;
    this.link = link;
    calls = new LeaderCalls(link);
  }

  /** A timestamp above every acknowledged commit, and above this node's clock. */
  public long snapshot() {
    return isAlone() ? clock.next() : exchange();
  }

  /** Puts every later snapshot above a commit. Fails with 1429 if no leader answers. */
  public void publish(long commitTimestamp) {
    clock.observe(commitTimestamp);
    if (!isAlone() && commitTimestamp > published) {
      exchange();
    }
  }

  /** Returns once the leaves have freed all that no statement needs. */
  public void releaseNow() {
    // The first round gathers the clocks, the second the timestamps in use, the third spreads them.
    for (int round = isAlone() ? 2 : 3; round > 0; round--) {
      calls.awaitNodes();
    }
  }

  private boolean isAlone() {
    return standing.catalog().nodes().size() == 1 && standing.holdsLease();
  }

  private long exchange() {
    if (link.local().isPresent()) {
      return ask();
    }
    Exchange exchange;
    boolean first;
    synchronized (this) {
      first = next == null;
      exchange = next == null ? new Exchange() : next;
      next = exchange;
      if (!underWay) {
        passTurn();
      }
    }
    if (first) {
      conduct(exchange);
    }
    try {
      return exchange.answer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SqlException failure
          ? new SqlException(failure.code(), failure.getMessage(), failure)
          : e;
    }
  }

  private void conduct(Exchange exchange) {
    exchange.turn.join();
    try {
      exchange.answer.complete(ask());
    } catch (RuntimeException | Error e) {
      exchange.answer.completeExceptionally(e);
    } finally {
      passTurn();
    }
  }

  /** Closes the next exchange to newcomers, and lets it start. */
  private synchronized void passTurn() {
    underWay = next != null;
    if (next != null) {
      next.turn.complete(true);
      next = null;
    }
  }

  private long ask() {
    long timestamp = calls.exchangeClocks(clock.latest());
    clock.observe(timestamp);
    published = timestamp;
    return timestamp;
  }
}
