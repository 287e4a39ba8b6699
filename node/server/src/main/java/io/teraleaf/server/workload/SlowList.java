package io.teraleaf.server.workload;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The latest slow statements of an aggregator. Any session may lower its own threshold, so it is
 * the account with the most entries that gives up its oldest.
 */
final class SlowList {
  static final int MAX_STATEMENTS = 500;

  private final int capacity;

  /** The account whose list began first comes first, and loses a tie. */
  private final Map<Caller, Deque<SlowStatement>> byCaller = new LinkedHashMap<>();

  private int size;

  SlowList(int capacity) {
    this.capacity = capacity;
  }

  synchronized void add(SlowStatement statement) {
    byCaller.computeIfAbsent(statement.caller(), _ -> new ArrayDeque<>()).add(statement);
    if (size < capacity) {
      size++;
      return;
    }
    Deque<SlowStatement> longest =
        Collections.max(byCaller.values(), Comparator.comparingInt(Deque::size));
    Caller loser = longest.removeFirst().caller();
    if (longest.isEmpty()) {
      byCaller.remove(loser);
    }
  }

  synchronized List<SlowStatement> list() {
    return byCaller.values().stream().flatMap(Deque::stream).toList();
  }

  synchronized void clear() {
    byCaller.clear();
    size = 0;
  }
}
