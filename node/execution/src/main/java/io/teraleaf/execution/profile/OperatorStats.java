package io.teraleaf.execution.profile;

import io.teraleaf.core.memory.MemoryBudget;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects one operator's profile. Safe for use by many threads. */
public final class OperatorStats {
  private final SortedMap<String, Long> counters = new TreeMap<>();
  private final SortedMap<String, SortedSet<String>> labels = new TreeMap<>();
  private long rows;
  private long nanos;
  private @Nullable MemoryBudget memory;
  private @Nullable SortedMap<Integer, PartitionWork> partitions;

  public synchronized void add(long moreRows, long moreNanos) {
    rows += moreRows;
    nanos += moreNanos;
  }

  /** Books a part of a scan's work to a partition. The totals are kept by {@link #add}. */
  public synchronized void addInPartition(
      int partition, long rowsRead, long rowsGiven, long moreNanos) {
    if (partitions == null) {
      partitions = new TreeMap<>();
    }
    partitions.merge(
        partition,
        new PartitionWork(partition, "", rowsRead, rowsGiven, moreNanos),
        PartitionWork::plus);
  }

  /** The parent for all of the operator's budgets, whose peak is then that of their sum. */
  public synchronized MemoryBudget memoryWithin(MemoryBudget query) {
    if (memory == null) {
      memory = query.child("an operator", Long.MAX_VALUE);
    }
    return memory;
  }

  public synchronized void count(String counter, long amount) {
    counters.merge(counter, amount, Long::sum);
  }

  public synchronized void label(String label, String value) {
    labels.computeIfAbsent(label, _ -> new TreeSet<>()).add(value);
  }

  public synchronized OperatorProfile toProfile(
      String name, String detail, List<OperatorProfile> inputs) {
    SortedMap<String, SortedSet<String>> labelsNow = new TreeMap<>();
    labels.forEach((label, values) -> labelsNow.put(label, new TreeSet<>(values)));
    return new OperatorProfile(
        name,
        detail,
        rows,
        nanos,
        memory == null ? 0 : memory.peakBytes(),
        new WorkShares(
            partitions == null ? List.of() : List.copyOf(partitions.values()), List.of()),
        new TreeMap<>(counters),
        labelsNow,
        inputs);
  }
}
