package io.teraleaf.execution.spill;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.profile.OperatorStats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory and the spill files of a query, or of one of its operators. Closing it frees both,
 * also for the spaces made from it. Safe for use by many threads.
 */
public final class SpillSpace implements AutoCloseable {
  private final SpillFolder folder;
  private final MemoryBudget memory;
  private final BooleanSupplier cancelled;
  private final @Nullable OperatorStats stats;
  private final @Nullable SpillSpace parent;
  private final List<SpillFile> files = new ArrayList<>();
  private boolean closed;

  private SpillSpace(
      SpillFolder folder,
      MemoryBudget memory,
      BooleanSupplier cancelled,
      @Nullable OperatorStats stats,
      @Nullable SpillSpace parent) {
    this.folder = folder;
    this.memory = memory;
    this.cancelled = cancelled;
    this.stats = stats;
    this.parent = parent;
  }

  public static SpillSpace ofQuery(
      SpillFolder folder, MemoryBudget memory, BooleanSupplier cancelled) {
    return new SpillSpace(folder, memory, cancelled, null, null);
  }

  /** A space for an operator, whose profile has its peak and counts the {@code spilled_bytes}. */
  public SpillSpace child(String owner, OperatorStats operator) {
    return child(operator.memoryWithin(memory).child(owner, Long.MAX_VALUE), operator);
  }

  /** Likewise with a budget of the caller's making, which lies within this space's. */
  public SpillSpace child(MemoryBudget budget, OperatorStats operator) {
    return new SpillSpace(folder, budget, cancelled, operator, this);
  }

  /** A space for a part of the same operator, which can be closed earlier. */
  public SpillSpace child() {
    return new SpillSpace(folder, memory.child("a part", Long.MAX_VALUE), cancelled, stats, this);
  }

  /** State that can spill asks it with {@code tryGrow} or {@code tryResize}. */
  public MemoryBudget memory() {
    return memory;
  }

  public SpillFile newFile() {
    SpillFile file = new SpillFile(folder, this);
    try {
      adopt(file);
    } catch (SqlException e) {
      file.close();
      throw e;
    }
    return file;
  }

  private void adopt(SpillFile file) {
    synchronized (this) {
      if (closed) {
        throw SqlException.interrupted();
      }
      files.add(file);
    }
    if (parent != null) {
      parent.adopt(file);
    }
  }

  void forget(SpillFile file) {
    synchronized (this) {
      files.remove(file);
    }
    if (parent != null) {
      parent.forget(file);
    }
  }

  void countSpilled(long bytes) {
    if (stats != null) {
      stats.count("spilled_bytes", bytes);
    }
  }

  void checkCancelled() {
    if (cancelled.getAsBoolean()) {
      throw SqlException.interrupted();
    }
  }

  @Override
  public void close() {
    List<SpillFile> left;
    synchronized (this) {
      closed = true;
      left = files.isEmpty() ? List.of() : List.copyOf(files);
    }
    memory.close();
    left.forEach(SpillFile::close);
  }
}
