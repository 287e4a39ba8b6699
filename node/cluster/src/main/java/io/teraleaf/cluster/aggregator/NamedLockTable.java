package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Claim;
import io.teraleaf.cluster.leader.LeaderService;
import io.teraleaf.cluster.leader.Leadership;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The locks of GET_LOCK during one term, and the consensus value that keeps them for the next. A
 * lock whose aggregator's life is not online counts as free. Any request may be repeated.
 *
 * <pre>
 * value   = list of (name, hold)
 * request = question, list of (name, hold)
 * </pre>
 */
final class NamedLockTable implements LeaderService {
  static final int MAX_LOCKS = 8192;

  /** Sent by position, so new questions go last. */
  enum Question {
    /** Of one lock. The answer tells whether it was free, or had become so within a moment. */
    TAKE,
    /** The same at once. */
    TRY,
    RELEASE,
    /** The answer has the hold on each lock, if there is one. */
    LOOK
  }

  /**
   * One taking of a lock.
   *
   * @param serial keeps a late release from ending a later hold of the same connection
   */
  record Hold(Claim aggregator, long connection, long serial) {
    Hold holder() {
      return new Hold(aggregator, connection, 0);
    }

    void write(ByteWriter out) {
      aggregator.write(out);
      out.writeLong(connection);
      out.writeLong(serial);
    }

    static Hold read(ByteReader in) {
      return new Hold(Claim.read(in), in.readLong(), in.readLong());
    }
  }

  private static final String NAME = "named-locks";

  /** How long one request waits, and so how soon its statement notices a KILL. */
  private static final long WAIT_MILLIS = 50;

  private final Leadership leadership;

  /** What each holder is waiting for. */
  private final Map<Hold, String> waits = new HashMap<>();

  private Map<String, Hold> holds;

  NamedLockTable(Leadership leadership) {
    this.leadership = leadership;
    holds =
        leadership
            .term()
            .read(NAME)
            .map(ByteReader::new)
            .map(NamedLockTable::read)
            .orElse(Map.of());
  }

  static void write(ByteWriter out, Map<String, Hold> locks) {
    out.writeList(
        locks.entrySet(),
        (_, lock) -> {
          out.writeString(lock.getKey());
          lock.getValue().write(out);
        });
  }

  private static Map<String, Hold> read(ByteReader in) {
    Map<String, Hold> locks = new LinkedHashMap<>();
    in.readList(_ -> Map.entry(in.readString(), Hold.read(in)))
        .forEach(lock -> locks.put(lock.getKey(), lock.getValue()));
    return locks;
  }

  @Override
  public void answer(UUID caller, ByteReader in, ByteWriter out) {
    Question question = in.readEnum(Question.class);
    Map<String, Hold> asked = read(in);
    // A deposed leader's table may be behind.
    leadership.term().confirm();
    switch (question) {
      case TAKE, TRY ->
          asked.forEach(
              (name, hold) -> out.writeBoolean(take(name, hold, question == Question.TAKE)));
      case RELEASE -> release(asked);
      case LOOK -> write(out, look(asked.keySet()));
    }
  }

  static Map<String, Hold> readLook(ByteReader answer) {
    return read(answer);
  }

  private synchronized Map<String, Hold> look(Set<String> names) {
    Map<String, Hold> found = new HashMap<>();
    names.forEach(name -> holdOn(name).ifPresent(hold -> found.put(name, hold)));
    return found;
  }

  private synchronized boolean take(String name, Hold hold, boolean waitsForIt) {
    if (!isAlive(hold)) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "This aggregator is offline");
    }
    if (waitsForIt && isTakenFrom(name, hold)) {
      await(name, hold);
    }
    if (isTakenFrom(name, hold)) {
      return false;
    }
    Map<String, Hold> next = living();
    next.put(name, hold);
    if (next.size() > MAX_LOCKS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT, "A cluster may have " + MAX_LOCKS + " named locks at a time");
    }
    store(next);
    return true;
  }

  private boolean isTakenFrom(String name, Hold hold) {
    return holdOn(name).filter(other -> !other.holder().equals(hold.holder())).isPresent();
  }

  private void await(String name, Hold hold) {
    refuseDeadlock(name, hold.holder());
    waits.put(hold.holder(), name);
    try {
      long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(WAIT_MILLIS);
      while (isTakenFrom(name, hold) && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    } finally {
      waits.remove(hold.holder());
    }
  }

  private void refuseDeadlock(String name, Hold waiter) {
    Set<String> seen = new HashSet<>();
    for (String wanted = name; wanted != null && seen.add(wanted); ) {
      Hold holder = holdOn(wanted).map(Hold::holder).orElse(null);
      if (waiter.equals(holder)) {
        throw new SqlException(
            ErrorCode.NAMED_LOCK_DEADLOCK,
            "Deadlock found when trying to get user-level lock; release locks and try again");
      }
      wanted = holder == null ? null : waits.get(holder);
    }
  }

  private synchronized void release(Map<String, Hold> given) {
    Map<String, Hold> next = living();
    given.forEach(next::remove);
    if (next.size() < holds.size()) {
      store(next);
      notifyAll();
    }
  }

  private Optional<Hold> holdOn(String name) {
    return Optional.ofNullable(holds.get(name)).filter(this::isAlive);
  }

  private Map<String, Hold> living() {
    Map<String, Hold> alive = new HashMap<>(holds);
    alive.values().removeIf(hold -> !isAlive(hold));
    return alive;
  }

  private boolean isAlive(Hold hold) {
    return leadership.catalog().isOnline(hold.aggregator.node(), hold.aggregator.life());
  }

  private void store(Map<String, Hold> next) {
    ByteWriter value = new ByteWriter();
    write(value, next);
    leadership.term().write(NAME, value.toByteArray());
    holds = next;
  }
}
