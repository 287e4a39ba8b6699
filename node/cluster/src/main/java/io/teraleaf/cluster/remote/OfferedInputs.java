package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an aggregator holds ready for the fragments on its leaves. An input is read once
 * its leaf asks for it, by the thread that serves that request, and at most a channel's window
 * ahead.
 */
final class OfferedInputs {
  private static final class Offer {
    final BatchStream rows;
    private @Nullable Channel channel;
    private boolean reading;
    private boolean withdrawn;

    Offer(BatchStream rows) {
      this.rows = rows;
    }

    void sendTo(Channel wanted) {
      synchronized (this) {
        channel = wanted;
      }
      try {
        for (Batch batch = next(); batch != null; batch = next()) {
          BatchMessages.send(wanted, batch);
        }
        BatchMessages.sendEnd(wanted);
      } finally {
        // The channel stays open, for the caller to send a failure on.
        synchronized (this) {
          channel = null;
        }
        withdraw();
      }
    }

    private @Nullable Batch next() {
      synchronized (this) {
        if (withdrawn) {
          throw SqlException.interrupted();
        }
        reading = true;
      }
      try {
        return rows.next();
      } finally {
        if (stopReading()) {
          rows.close();
        }
      }
    }

    private synchronized boolean stopReading() {
      reading = false;
      return withdrawn;
    }

    /** Does not wait for a read, which may itself wait for a result that is closed next. */
    void withdraw() {
      boolean idle;
      Channel open;
      synchronized (this) {
        idle = !reading && !withdrawn;
        withdrawn = true;
        open = channel;
      }
      if (open != null) {
        open.close();
      }
      if (idle) {
        rows.close();
      }
    }
  }

  private final Map<Long, Offer> offers = new ConcurrentHashMap<>();
  private final AtomicLong lastNumber = new AtomicLong();

  /** Gives the number by which the leaf asks for the rows. */
  long offer(BatchStream rows) {
    long number = lastNumber.incrementAndGet();
    offers.put(number, new Offer(rows));
    return number;
  }

  void serve(long number, Channel channel) {
    Offer offer = offers.get(number);
    if (offer == null) {
      throw SqlException.interrupted();
    }
    offer.sendTo(channel);
  }

  /** Closes the rows. Safe to call twice. */
  void withdraw(long number) {
    Offer offer = offers.remove(number);
    if (offer != null) {
      offer.withdraw();
    }
  }
}
