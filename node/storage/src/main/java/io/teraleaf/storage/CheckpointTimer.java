package io.teraleaf.storage;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Tells when a log that grows slowly is worth a checkpoint. By size alone, each quiet partition
 * would in time hold a full log, and a start would have to replay them all.
 */
final class CheckpointTimer {
  private static final long MIN_LOG_BYTES = 256 << 10;
  private static final long MIN_REST_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** A large rowstore's checkpoint is costly, however little has changed. */
  private static final int REST_PER_WORK = 200;

  private final LongSupplier nanos;
  private volatile long dueNanos;

  CheckpointTimer(LongSupplier nanos) {
    this.nanos = nanos;
    postpone();
  }

  boolean isDue(long logBytes) {
    return logBytes >= MIN_LOG_BYTES && nanos.getAsLong() - dueNanos >= 0;
  }

  void postpone() {
    dueNanos = nanos.getAsLong() + MIN_REST_NANOS;
  }

  /** Runs a checkpoint, and starts the rest after it, also if it fails. */
  void time(Runnable checkpoint) {
    long start = nanos.getAsLong();
    try {
      checkpoint.run();
    } finally {
      long end = nanos.getAsLong();
      dueNanos = end + Math.max(MIN_REST_NANOS, (end - start) * REST_PER_WORK);
    }
  }
}
