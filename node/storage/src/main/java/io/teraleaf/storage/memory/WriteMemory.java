package io.teraleaf.storage.memory;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * The budget that all partitions of a node share. A writer that finds it full writes out the
 * largest holding itself, whoever's it is, which both slows that writer and keeps segments large.
 */
public final class WriteMemory {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** Something that holds memory. */
  public interface Holder {
    void offer(Consumer<Reclaimable> offers);
  }

  private final MemoryBudget budget;
  private final Duration waitLimit;
  private final Set<Holder> holders = ConcurrentHashMap.newKeySet();

  /** Writers that all looked at once would all choose the same holding, and then look again. */
  private final ReentrantLock reclaiming = new ReentrantLock();

  private long chargedBytes;
  private long overdraftBytes;

  public WriteMemory(MemoryBudget budget, Duration waitLimit) {
    this.budget = budget;
    this.waitLimit = waitLimit;
  }

  public void register(Holder holder) {
    holders.add(holder);
  }

  public void unregister(Holder holder) {
    holders.remove(holder);
  }

  public synchronized long usedBytes() {
    return chargedBytes + overdraftBytes;
  }

  /**
   * Makes room if need be. The caller must hold no lock that a holder takes to free memory.
   *
   * @param checkAlive throws to give up
   */
  public void reserve(long bytes, Runnable checkAlive) {
    long pausesLeft = waitLimit.toNanos() / PAUSE_NANOS;
    while (!tryReserve(bytes)) {
      checkAlive.run();
      if (bytes > budget.limitBytes()) {
        throw exceeded(bytes);
      }
      reclaiming.lock();
      try {
        if (tryReserve(bytes)) {
          return;
        }
        if (reclaimLargest()) {
          continue;
        }
      } finally {
        reclaiming.unlock();
      }
      if (pausesLeft-- <= 0) {
        throw exceeded(bytes);
      }
      pause();
    }
  }

  /** As {@link #reserve}, for bytes that the caller will {@link #charge} later. */
  public void awaitRoom(long bytes, Runnable checkAlive) {
    reserve(bytes, checkAlive);
    release(bytes);
  }

  /** False if nobody has anything to give back. */
  private boolean reclaimLargest() {
    List<Reclaimable> offers = new ArrayList<>();
    holders.forEach(holder -> holder.offer(offers::add));
    Optional<Reclaimable> largest =
        offers.stream()
            .filter(offer -> offer.bytes() > 0)
            .max(Comparator.comparingLong(Reclaimable::bytes));
    largest.ifPresent(offer -> offer.reclaim().run());
    return largest.isPresent();
  }

  /** Waits a moment for memory that something else has to free. */
  public static void pause() {
    if (Thread.currentThread().isInterrupted()) {
      throw SqlException.interrupted();
    }
    LockSupport.parkNanos(PAUSE_NANOS);
  }

  public synchronized boolean tryReserve(long bytes) {
    if (!budget.tryReserve(overdraftBytes + bytes)) {
      return false;
    }
    chargedBytes += overdraftBytes + bytes;
    overdraftBytes = 0;
    return true;
  }

  /** Charges for rows that are durable and so cannot be refused; later writers pay the debt. */
  public synchronized void charge(long bytes) {
    if (!tryReserve(bytes)) {
      overdraftBytes += bytes;
    }
  }

  public synchronized void release(long bytes) {
    long repaid = Math.min(bytes, overdraftBytes);
    overdraftBytes -= repaid;
    chargedBytes -= bytes - repaid;
    budget.release(bytes - repaid);
  }

  private SqlException exceeded(long bytes) {
    return new SqlException(
        ErrorCode.MEMORY_LIMIT,
        "Memory limit of %d bytes for rows being written has no room for %d more"
            .formatted(budget.limitBytes(), bytes));
  }
}
