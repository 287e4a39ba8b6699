package io.teraleaf.cluster.transport;

import io.teraleaf.core.error.SqlException;
import java.util.concurrent.TimeUnit;

/** Logs why callers are turned away, without filling the log as they try again and again. */
final class Complaints {
  private static final System.Logger LOG = System.getLogger(Complaints.class.getName());
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private long nextNanos = System.nanoTime();

  synchronized void log(String host, SqlException refusal) {
    long now = System.nanoTime();
    if (now - nextNanos >= 0) {
      nextNanos = now + INTERVAL_NANOS;
      LOG.log(
          System.Logger.Level.WARNING,
          "Cannot accept a node on " + host + ": " + refusal.getMessage());
    }
  }
}
