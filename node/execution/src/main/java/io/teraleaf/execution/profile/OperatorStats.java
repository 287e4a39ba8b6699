package io.teraleaf.execution.profile;

import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collects one operator's profile. Safe for use by many threads. */
public final class OperatorStats {
  private final SortedMap<String, Long> counters = new TreeMap<>();
  private final SortedMap<String, SortedSet<String>> labels = new TreeMap<>();
  private long rows;
  private long nanos;

  public synchronized void add(long moreRows, long moreNanos) {
    rows += moreRows;
    nanos += moreNanos;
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
        name, detail, rows, nanos, new TreeMap<>(counters), labelsNow, inputs);
  }
}
