package io.teraleaf.cluster.transaction;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.SequencedMap;

/** A transaction's savepoints, oldest first. Names are matched without regard to case. */
final class Savepoints {
  private static final int MAX_SAVEPOINTS = 65_536;

  /** For each name, the first step that came after it. */
  private final SequencedMap<String, Integer> steps = new LinkedHashMap<>();

  void set(String name, int step) {
    steps.remove(keyOf(name));
    if (steps.size() >= MAX_SAVEPOINTS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT, "A transaction has at most " + MAX_SAVEPOINTS + " savepoints");
    }
    steps.put(keyOf(name), step);
  }

  /** Drops the savepoints that were set after this one, and gives its step. */
  int returnTo(String name) {
    String key = keyOf(name);
    Integer step = steps.get(key);
    if (step == null) {
      throw new SqlException(ErrorCode.UNKNOWN_SAVEPOINT, "SAVEPOINT " + name + " does not exist");
    }
    while (!steps.lastEntry().getKey().equals(key)) {
      steps.pollLastEntry();
    }
    return step;
  }

  /** Drops a savepoint and those after it. */
  void release(String name) {
    returnTo(name);
    steps.pollLastEntry();
  }

  private static String keyOf(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
