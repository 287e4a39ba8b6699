package io.teraleaf.server.node;

import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.cluster.transport.Certificates;
import io.teraleaf.server.metrics.Readings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * A node's TLS certificates for one kind of traffic, {@code node} or {@code client}, kept in step
 * with their files.
 */
final class NodeTls implements AutoCloseable {
  private static final Duration RELOAD_INTERVAL = Duration.ofSeconds(1);

  private final String traffic;
  private final Certificates certificates;
  private final Worker reloader = new Worker("tls-reload", RELOAD_INTERVAL);

  NodeTls(String traffic, Supplier<Certificates.Sources> files) {
    this.traffic = traffic;
    certificates = new Certificates(files, InstantSource.system());
    reloader.start(() -> {
      certificates.reload();
      return true;
    });
  }

  Certificates certificates() {
    return certificates;
  }

  void read(Readings out) {
    out.gauge(
        traffic + "_tls_expiry_timestamp_seconds",
        certificates.expiry().getEpochSecond(),
        "When the certificate for " + traffic + " traffic expires.");
    out.gauge(
        traffic + "_tls_reload_failed",
        certificates.isStale() ? 1 : 0,
        "Whether the TLS files hold a bad set, so that an earlier one is in use.");
  }

  @Override
  public void close() {
    reloader.close();
  }
}
