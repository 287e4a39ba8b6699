package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import java.util.Objects;
import java.util.function.Consumer;

/** Where one thread puts what its table does not keep. */
interface Overflow {
  /** Takes the groups of a table that is then dropped. */
  void takeGroups(Groups groups);

  /** Takes rows that are not worth looking up. */
  void takeRows(Batch rows, RowShape shape);

  /** Nothing more comes. */
  void finish();

  /** For a partial aggregate, whose reader combines the rows of a group anyway. */
  record Onward(GroupSchema schema, Consumer<Batch> reader) implements Overflow {
    @Override
    public void takeGroups(Groups groups) {
      groups.results(0, groups.size()).forEach(reader);
    }

    @Override
    public void takeRows(Batch rows, RowShape shape) {
      Batch keys = schema.keysOf(rows);
      KeyRuns runs =
          Objects.requireNonNullElseGet(KeyRuns.find(keys), () -> KeyRuns.ofSingleRows(keys));
      reader.accept(runs.aggregate(schema, rows, shape, false));
    }

    @Override
    public void finish() {}
  }
}
