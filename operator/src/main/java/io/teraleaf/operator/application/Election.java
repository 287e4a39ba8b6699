package io.teraleaf.operator.application;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Competes for the Lease, so that one operator acts at a time. */
final class Election implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Election.class.getName());
  private static final Duration LEASE = Duration.ofSeconds(15);
  private static final Duration RENEW_DEADLINE = Duration.ofSeconds(12);
  private static final Duration RETRY_PERIOD = Duration.ofSeconds(2);

  private final CompletableFuture<?> campaign;
  private volatile boolean closed;

  /** {@code lead} is called once, on a thread of its own. If it fails, the process ends. */
  Election(KubernetesClient client, OperatorSettings settings, Runnable lead) {
    LeaderCallbacks callbacks =
        new LeaderCallbacks(
            () ->
                Thread.ofPlatform()
                    .name("lead")
                    .uncaughtExceptionHandler((_, e) -> halt("The operator cannot start", e))
                    .start(lead),
            () -> halt("The Lease was lost", null),
            leader -> LOG.log(System.Logger.Level.INFO, "The Lease is held by '" + leader + "'"));
    campaign =
        client
            .leaderElector()
            .withConfig(
                new LeaderElectionConfigBuilder()
                    .withName(settings.leaseName())
                    .withLock(
                        new LeaseLock(
                            settings.ownNamespace(), settings.leaseName(), settings.podName()))
                    .withLeaseDuration(LEASE)
                    .withRenewDeadline(RENEW_DEADLINE)
                    .withRetryPeriod(RETRY_PERIOD)
                    .withReleaseOnCancel(true)
                    .withLeaderCallbacks(callbacks)
                    .build())
            .build()
            .start();
  }

  /** An orderly exit would let reconciles go on while a successor starts its own. */
  private void halt(String why, @Nullable Throwable cause) {
    if (!closed) {
      LOG.log(System.Logger.Level.ERROR, why, cause);
      Runtime.getRuntime().halt(1);
    }
  }

  /** Gives the Lease up, so that a successor need not wait for it to run out. */
  @Override
  public void close() {
    closed = true;
    campaign.cancel(true);
  }
}
