package io.teraleaf.cluster.simulation.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** What happened in a run: lines to read, counts of events, and a hash of the threads' order. */
public final class Trace {
  private record Line(long nanos, String process, String text) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%10.6f %-6s %s", nanos / 1e9, process, text);
    }
  }

  private final List<Line> lines = new ArrayList<>();
  private final SortedMap<String, Long> counts = new TreeMap<>();
  private long schedule;

  void add(long nanos, String process, String text) {
    lines.add(new Line(nanos, process, text));
  }

  void addStep(long nanos, long thread) {
    schedule = (schedule * 1_000_003 + nanos) * 1_000_003 + thread;
  }

  void count(String event) {
    counts.merge(event, 1L, Long::sum);
  }

  public List<String> lines() {
    return lines.stream().map(Line::toString).toList();
  }

  public SortedMap<String, Long> counts() {
    return counts;
  }

  /** Equal for two runs that resumed the same threads at the same times and noted the same. */
  public String fingerprint() {
    return Long.toHexString(schedule) + "-" + Integer.toHexString(lines().hashCode());
  }
}
