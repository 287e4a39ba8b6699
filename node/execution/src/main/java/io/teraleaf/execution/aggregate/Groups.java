package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;

/** Groups and their states in memory. For one thread at a time, until only results are read. */
final class Groups {
  private final GroupSchema schema;
  private final GroupTable table;
  private final States states;
  private long lookups;

  Groups(GroupSchema schema, int expectedGroups) {
    this.schema = schema;
    table = new GroupTable(schema.keyTypes(), expectedGroups);
    states = new States(schema, Math.max(expectedGroups, table.size()));
  }

  int size() {
    return table.size();
  }

  /** The keys that {@link #add} has looked up. Neighbouring rows with one key count once. */
  long lookups() {
    return lookups;
  }

  long retainedBytes() {
    return table.retainedBytes() + states.retainedBytes();
  }

  void add(Batch rows, RowShape shape) {
    Batch keys = schema.keysOf(rows);
    KeyRuns runs = KeyRuns.find(keys);
    int[] groups = runs == null ? table.assign(keys) : runs.spread(table.assign(runs.keys()));
    lookups += runs == null ? rows.size() : runs.keys().size();
    states.makeRoom(table.size());
    states.add(groups, rows, shape);
  }

  /** The group of each key, new ones included. */
  int[] groupsOf(Batch keys) {
    int[] groups = table.assign(keys);
    states.makeRoom(table.size());
    return groups;
  }

  /** Takes in groups of another table, whose keys therefore do not come again. */
  void merge(Batch partials, RowShape shape) {
    int[] groups = table.assignDistinct(schema.keysOf(partials));
    states.makeRoom(table.size());
    states.add(groups, partials, shape);
  }

  /** For rows whose groups are known. */
  States states() {
    return states;
  }

  /** The keys and then the results of a range of groups. */
  BatchStream results(int first, int end) {
    return read(first, end, false);
  }

  BatchStream partials() {
    return read(0, size(), true);
  }

  private BatchStream read(int first, int end, boolean partials) {
    Batch keys = table.keys();
    return BatchStream.inRanges(
        end - first,
        (from, count) -> states.after(keys.slice(first + from, count), first + from, partials));
  }
}
