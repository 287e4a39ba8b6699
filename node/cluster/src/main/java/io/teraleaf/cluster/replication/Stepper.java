package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.threads.Changes;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Repeats a copy's step until it succeeds, on a thread that exists only while there is work. */
final class Stepper {
  private static final System.Logger LOG = System.getLogger(Stepper.class.getName());
  private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
  private static final Duration POLL = Duration.ofMillis(5);

  private final String partition;
  private final BooleanSupplier step;
  private final Changes changes = new Changes();
  private volatile boolean due;
  private volatile boolean stepping;
  private volatile boolean closed;
  private String lastTrouble = "";

  /** {@code step} tells whether it is done, or is to be called again in a moment. */
  Stepper(String partition, BooleanSupplier step) {
    this.partition = partition;
    this.step = step;
  }

  /** Has the step run once more from now on. Never blocks. */
  synchronized void wake() {
    due = true;
    changes.announce();
    if (!stepping && !closed) {
      stepping = true;
      Thread.ofVirtual().name("copy-" + partition).start(this::stepWhileDue);
    }
  }

  /** Tells whether it came to rest in time. */
  boolean awaitIdle(Duration limit) {
    return changes.await(limit, () -> !stepping);
  }

  /** Does not wait for a step that is under way. */
  void close() {
    closed = true;
    changes.announce();
  }

  private void stepWhileDue() {
    Duration again = Duration.ZERO;
    while (goesOn(again.isPositive())) {
      try {
        again = step.getAsBoolean() ? Duration.ZERO : POLL;
      } catch (RuntimeException | OutOfMemoryError e) {
        complain(e);
        again = RETRY_PAUSE;
      }
      changes.await(again, () -> due || closed);
    }
  }

  private synchronized boolean goesOn(boolean unfinished) {
    stepping = !closed && (due || unfinished);
    due = false;
    changes.announce();
    return stepping;
  }

  private void complain(Throwable trouble) {
    String message = "Partition " + partition + " will try again: " + trouble.getMessage();
    if (!(trouble instanceof SqlException error)) {
      LOG.log(Level.ERROR, message, trouble);
    } else if (error.code() != ErrorCode.NOT_PRIMARY && !closed && !message.equals(lastTrouble)) {
      LOG.log(Level.WARNING, message);
    }
    lastTrouble = message;
  }
}
