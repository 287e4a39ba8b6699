package io.teraleaf.cluster.aggregator;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.NamedLockTable.Hold;
import io.teraleaf.cluster.aggregator.NamedLockTable.Question;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.expression.ConnectionLocks;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** The locks of GET_LOCK, which live on the leader. */
public final class NamedLocks {
  private static final int MAX_PER_CONNECTION = 1024;

  private final Directory directory;
  private final Errands errands;
  private final AtomicLong serials = new AtomicLong();

  NamedLocks(Directory directory) {
    this.directory = directory;
    errands = new Errands(directory);
    directory.leader().serve(Request.NAMED_LOCK, NamedLockTable::new);
  }

  public Holder newHolder(long connectionId, BooleanSupplier cancelled) {
    return new Holder(connectionId, cancelled);
  }

  private ByteReader ask(Question question, Map<String, Hold> locks) {
    return directory
        .leader()
        .call(
            Request.NAMED_LOCK,
            out -> {
              out.writeEnum(question);
              NamedLockTable.write(out, locks);
            });
  }

  /** The locks of one connection. */
  public final class Holder implements ConnectionLocks {
    private final long connectionId;
    private final BooleanSupplier cancelled;
    private final Map<String, Hold> holds = new ConcurrentHashMap<>();

    /** How often each lock has been taken. */
    private final Map<String, Long> counts = new HashMap<>();

    /** The lapses of the lease when the locks were last known to be held. */
    private long checkedLapses;

    private volatile boolean waiting;

    private Holder(long connectionId, BooleanSupplier cancelled) {
      this.connectionId = connectionId;
      this.cancelled = cancelled;
    }

    /** From any thread. */
    public boolean isWaiting() {
      return waiting;
    }

    @Override
    public synchronized boolean take(String name, long waitNanos) {
      if (!holds.containsKey(name) && !takeFirst(name, waitNanos)) {
        return false;
      }
      counts.merge(name, 1L, Long::sum);
      return true;
    }

    private boolean takeFirst(String name, long waitNanos) {
      if (holds.size() == MAX_PER_CONNECTION) {
        throw new SqlException(
            ErrorCode.MEMORY_LIMIT, "A connection may hold " + MAX_PER_CONNECTION + " named locks");
      }
      if (holds.isEmpty()) {
        checkedLapses = directory.leaseLapses();
      }
      Map<String, Hold> wanted = newHold(name);
      long start = System.nanoTime();
      try {
        while (!ask(waiting ? Question.TAKE : Question.TRY, wanted).readBoolean()) {
          if (cancelled.getAsBoolean()) {
            throw SqlException.interrupted();
          }
          if (System.nanoTime() - start >= waitNanos) {
            return false;
          }
          waiting = true;
        }
      } catch (SqlException e) {
        if (e.code() == ErrorCode.NODE_UNAVAILABLE) {
          // Only the answer may have been lost.
          errands.runLater(() -> ask(Question.RELEASE, wanted));
        }
        throw e;
      } finally {
        waiting = false;
      }
      holds.putAll(wanted);
      return true;
    }

    private Map<String, Hold> newHold(String name) {
      return Map.of(name, new Hold(directory.claim(), connectionId, serials.incrementAndGet()));
    }

    @Override
    public synchronized boolean release(String name) {
      if (!holds.containsKey(name)) {
        return false;
      }
      if (counts.merge(name, -1L, Long::sum) == 0) {
        giveUp(Map.of(name, requireNonNull(holds.get(name))));
      }
      return true;
    }

    @Override
    public synchronized long releaseAll() {
      long count = counts.values().stream().mapToLong(Long::longValue).sum();
      if (count > 0) {
        giveUp(Map.copyOf(holds));
      }
      return count;
    }

    private void giveUp(Map<String, Hold> given) {
      holds.keySet().removeAll(given.keySet());
      counts.keySet().removeAll(given.keySet());
      errands.run(() -> ask(Question.RELEASE, given));
    }

    @Override
    public OptionalLong holderOf(String name) {
      Hold hold = NamedLockTable.readLook(ask(Question.LOOK, newHold(name))).get(name);
      return hold == null ? OptionalLong.empty() : OptionalLong.of(hold.connection());
    }

    /** Whether any lock went to others while this aggregator was offline. Between statements. */
    public boolean hasLostAny() {
      if (holds.isEmpty() || directory.leaseLapses() == checkedLapses) {
        return false;
      }
      long lapses = directory.leaseLapses();
      boolean intact = NamedLockTable.readLook(ask(Question.LOOK, holds)).equals(holds);
      checkedLapses = lapses;
      return !intact;
    }
  }
}
