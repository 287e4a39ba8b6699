package io.teraleaf.cluster.exchange;

import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a node holds ready for fragments. An offer is read once its receiver asks for it,
 * by the thread that serves that request, and at most a channel's window ahead.
 */
final class Offers {
  private static final class Offer implements BatchStream {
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
        close();
      }
    }

    @Override
    public @Nullable Batch next() {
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
    @Override
    public void close() {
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

  private final Map<UUID, Offer> offers = new ConcurrentHashMap<>();

  UUID add(BatchStream rows) {
    UUID id = UUID.randomUUID();
    offers.put(id, new Offer(rows));
    return id;
  }

  void serve(UUID id, Channel channel) {
    find(id).sendTo(channel);
  }

  /** For a receiver in this process. Any thread may close the stream. */
  BatchStream read(UUID id) {
    return find(id);
  }

  private Offer find(UUID id) {
    Offer offer = offers.get(id);
    if (offer == null) {
      throw SqlException.interrupted();
    }
    return offer;
  }

  /** Closes the rows. Safe to call twice. */
  void withdraw(UUID id) {
    Offer offer = offers.remove(id);
    if (offer != null) {
      offer.close();
    }
  }
}
