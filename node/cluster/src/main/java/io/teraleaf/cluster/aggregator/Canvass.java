package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Asks several nodes side by side, for a listing that does without those that do not answer. */
public final class Canvass {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final long POLL_MILLIS = 50;

  private Canvass() {}

  /**
   * Leaves out a node that is offline, goes offline meanwhile, fails or takes over ten seconds. A
   * call that is given up ends by itself, at the latest when its connection is found to be silent.
   */
  public static <T> Map<UUID, T> ask(
      Directory directory, Collection<UUID> nodes, Function<UUID, T> question) {
    Map<UUID, CompletableFuture<T>> calls = new LinkedHashMap<>();
    for (UUID node : nodes) {
      if (OnlineCalls.isOnline(directory, node)) {
        calls.put(
            node,
            CompletableFuture.supplyAsync(() -> question.apply(node), Thread::startVirtualThread));
      }
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Map<UUID, T> answers = new LinkedHashMap<>();
    calls.forEach((node, call) ->
        await(call, () -> OnlineCalls.isOnline(directory, node) && System.nanoTime() - deadline < 0)
            .ifPresent(answer -> answers.put(node, answer)));
    return answers;
  }

  private static <T> Optional<T> await(CompletableFuture<T> call, BooleanSupplier worthWaiting) {
    while (call.isDone() || worthWaiting.getAsBoolean()) {
      try {
        return Optional.of(call.get(POLL_MILLIS, TimeUnit.MILLISECONDS));
      } catch (TimeoutException _) {
        // The node may have gone offline.
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw SqlException.interrupted();
      } catch (ExecutionException e) {
        if (e.getCause() instanceof SqlException) {
          return Optional.empty();
        }
        throw new IllegalStateException(e);
      }
    }
    return Optional.empty();
  }
}
