package io.teraleaf.storage.state;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.Run;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rows that a transaction adds to one table. */
public sealed interface Write {
  long tableId();

  /** A few rows, which go into the log and then the buffer. */
  record Rows(long tableId, Batch rows) implements Write {}

  /** Rows that are in segment files already. */
  record Segments(long tableId, Run run) implements Write {}

  static List<Run> runsOf(List<Write> writes) {
    List<Run> runs = new ArrayList<>();
    for (Write write : writes) {
      if (write instanceof Segments segments) {
        runs.add(segments.run());
      }
    }
    return runs;
  }

  static Set<Long> tablesOf(List<Write> writes) {
    Set<Long> tables = new HashSet<>();
    writes.forEach(write -> tables.add(write.tableId()));
    return tables;
  }
}
