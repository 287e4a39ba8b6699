package io.teraleaf.execution.aggregate;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.util.List;

/** Tells the rows of a stream that have not come before, as their collations see them. */
public final class SeenRows {
  private final GroupTable table;
  private final MemoryBudget memory;

  public SeenRows(List<SqlType> types, MemoryBudget memory) {
    table = new GroupTable(types);
    this.memory = memory;
  }

  /** Those of the rows that are new, each once. */
  public Batch add(Batch rows) {
    int known = table.size();
    int[] groups = table.assignByHash(rows);
    memory.resize(table.retainedBytes());
    boolean[] given = new boolean[table.size() - known];
    int[] fresh = new int[given.length];
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      if (groups[row] >= known && !given[groups[row] - known]) {
        given[groups[row] - known] = true;
        fresh[count++] = row;
      }
    }
    return rows.gather(fresh, count);
  }
}
