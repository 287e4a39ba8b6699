package io.teraleaf.cluster.simulation.workload;

import java.util.NavigableMap;
import java.util.stream.LongStream;

/** What one statement does to a range of ids in one table. */
record Change(Kind kind, String table, long from, int count, long amount) {
  enum Kind {
    /** The rows get the amount as their value. */
    INSERT,
    ADD,
    DELETE
  }

  long to() {
    return from + count;
  }

  void applyTo(NavigableMap<Long, Long> values) {
    switch (kind) {
      case INSERT -> LongStream.range(from, to()).forEach(id -> values.put(id, amount));
      case ADD ->
          values
              .subMap(from, to())
              .entrySet()
              .forEach(row -> row.setValue(row.getValue() + amount));
      case DELETE -> values.subMap(from, to()).clear();
    }
  }

  @Override
  public String toString() {
    String rows = table + "[" + from + (count == 1 ? "" : ".." + (to() - 1)) + "]";
    return switch (kind) {
      case INSERT -> "insert " + rows;
      case ADD -> "add " + amount + " to " + rows;
      case DELETE -> "delete " + rows;
    };
  }
}
