package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The leader's clock as the oracle. Each timestamp that it gives is above all that it and every
 * earlier leader have given or been told.
 *
 * <p>It gives none above a stored *ceiling*, where the next leader starts. That one also waits
 * until its predecessor's last confirmation has run out, unless the predecessor has retired.
 *
 * <pre>
 * value = ceiling, and the leader that may still be giving timestamps, if any
 * </pre>
 */
final class TermClock {
  private static final String NAME = "ceiling";
  private static final Duration HEADROOM = Duration.ofSeconds(3);

  private final UUID self;
  private final HybridClock clock;
  private final Consensus.Term term;
  private final Confirmation confirmation;
  private final ReentrantLock storing = new ReentrantLock();
  private final long firstUseNanos;
  private volatile long ceiling;

  /** A process on its own needs no ceiling, as its logs set its clock when it starts. */
  private volatile boolean bounded;

  private volatile boolean closed;

  TermClock(
      UUID self, HybridClock clock, Consensus.Term term, Confirmation confirmation, Timing timing) {
    this.self = self;
    this.clock = clock;
    this.term = term;
    this.confirmation = confirmation;
    ByteReader stored = term.read(NAME).map(ByteReader::new).orElse(null);
    boolean overlaps = false;
    if (stored != null) {
      ceiling = stored.readLong();
      clock.observe(ceiling);
      overlaps = stored.readBoolean() && !Ids.read(stored).equals(self);
    }
    firstUseNanos =
        System.nanoTime() + (overlaps ? Timing.withDrift(timing.confirmation()).toNanos() : 0);
  }

  /** Must come before a second node is heard. */
  void bound() {
    bounded = true;
  }

  long exchange(long callersClock) {
    clock.observe(callersClock);
    long timestamp = clock.next();
    if (bounded && timestamp > ceiling) {
      awaitFirstUse();
      raiseAbove(timestamp);
    }
    confirmation.require();
    if (closed) {
      throw Leader.notLeading();
    }
    return timestamp;
  }

  private void awaitFirstUse() {
    try {
      Thread.sleep(Duration.ofNanos(firstUseNanos - System.nanoTime()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  /** Raises the ceiling early, so that nobody has to wait. */
  void refresh() {
    if (bounded && System.nanoTime() - firstUseNanos >= 0) {
      raiseAbove(HybridClock.plus(clock.next(), HEADROOM.dividedBy(2)));
    }
  }

  private void raiseAbove(long timestamp) {
    storing.lock();
    try {
      if (closed) {
        throw Leader.notLeading();
      }
      if (timestamp > ceiling) {
        raiseTo(HybridClock.plus(clock.next(), HEADROOM));
      }
    } finally {
      storing.unlock();
    }
  }

  private void raiseTo(long next) {
    try {
      store(next, true);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.DISK_FULL || !confirmation.isSoleVoter()) {
        throw e;
      }
      // Statements go on, as the next leader can only be this machine, with the same wall clock.
      ceiling = next;
    }
  }

  private void store(long next, boolean inUse) {
    ByteWriter out = new ByteWriter();
    out.writeLong(next);
    out.writeBoolean(inUse);
    if (inUse) {
      Ids.write(out, self);
    }
    term.write(NAME, out.toByteArray());
    ceiling = next;
  }

  /** No leader will give a timestamp below this. */
  long floor() {
    return bounded ? Math.min(clock.latest(), ceiling) : clock.latest();
  }

  /** If it retires, the next leader need neither wait nor jump ahead. */
  void close(boolean retiring) {
    storing.lock();
    try {
      closed = true;
      if (retiring && bounded && System.nanoTime() - firstUseNanos >= 0) {
        store(clock.next(), false);
      }
    } finally {
      storing.unlock();
    }
  }
}
