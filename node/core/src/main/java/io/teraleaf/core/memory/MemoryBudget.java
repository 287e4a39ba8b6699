package io.teraleaf.core.memory;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import org.jspecify.annotations.Nullable;

/**
 * A named allowance of bytes, itself charged to its parent. Safe for use by many threads. Closing
 * one gives back whatever it still holds, so a query's memory cannot leak.
 */
public final class MemoryBudget implements AutoCloseable {
  /** What spillable state leaves of a limit, however many hold it: an eighth, up to this. */
  private static final long MAX_FLOOR_BYTES = 16 << 20;

  private final String owner;
  private final long limitBytes;
  private final @Nullable MemoryBudget parent;
  private long usedBytes;
  private long peakBytes;
  private boolean closed;

  private MemoryBudget(String owner, long limitBytes, @Nullable MemoryBudget parent) {
    this.owner = owner;
    this.limitBytes = limitBytes;
    this.parent = parent;
  }

  public static MemoryBudget root(String owner, long limitBytes) {
    return new MemoryBudget(owner, limitBytes, null);
  }

  public MemoryBudget child(String childOwner, long childLimitBytes) {
    return new MemoryBudget(childOwner, childLimitBytes, this);
  }

  /** Charges the bytes, or fails with the name and limit of the budget that lacks them. */
  public void reserve(long bytes) {
    MemoryBudget full = charge(bytes, 0, false);
    if (full != null) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "Memory limit of " + full.limitBytes + " bytes for " + full.owner + " exceeded");
    }
  }

  public boolean tryReserve(long bytes) {
    return charge(bytes, 0, false) == null;
  }

  /**
   * Charges state that can go to disk instead, if at least half as much as this budget then holds
   * stays free. One such holder so takes two thirds of a limit and the next two thirds of the rest,
   * down to a floor that is kept for what cannot spill.
   */
  public synchronized boolean tryGrow(long bytes) {
    return charge(bytes, (usedBytes + bytes) / 2, true) == null;
  }

  /** As {@link #resize}, by the rule of {@link #tryGrow}. A refusal changes nothing. */
  public synchronized boolean tryResize(long bytes) {
    if (bytes > usedBytes) {
      return tryGrow(bytes - usedBytes);
    }
    resize(bytes);
    return true;
  }

  /** Gives the budget that has no room, or null after charging this one and all above it. */
  private synchronized @Nullable MemoryBudget charge(
      long bytes, long spareBytes, boolean spillable) {
    if (closed) {
      return null;
    }
    long floorBytes = spillable ? Math.min(limitBytes / 8, MAX_FLOOR_BYTES) : 0;
    if (bytes > limitBytes - usedBytes - Math.max(spareBytes, floorBytes)) {
      return this;
    }
    MemoryBudget full = parent == null ? null : parent.charge(bytes, spareBytes, spillable);
    if (full == null) {
      usedBytes += bytes;
      peakBytes = Math.max(peakBytes, usedBytes);
    }
    return full;
  }

  public synchronized void release(long bytes) {
    if (closed) {
      return;
    }
    usedBytes -= bytes;
    if (parent != null) {
      parent.release(bytes);
    }
  }

  /** Makes the charge equal {@code bytes}; for a budget with one user, who knows its own size. */
  public synchronized void resize(long bytes) {
    if (bytes > usedBytes) {
      reserve(bytes - usedBytes);
    } else if (bytes < usedBytes) {
      release(usedBytes - bytes);
    }
  }

  public long limitBytes() {
    return limitBytes;
  }

  /** The smallest limit of this budget and those above it. */
  public long effectiveLimitBytes() {
    return parent == null ? limitBytes : Math.min(limitBytes, parent.effectiveLimitBytes());
  }

  public synchronized long usedBytes() {
    return usedBytes;
  }

  public synchronized long peakBytes() {
    return peakBytes;
  }

  @Override
  public synchronized void close() {
    release(usedBytes);
    closed = true;
  }
}
