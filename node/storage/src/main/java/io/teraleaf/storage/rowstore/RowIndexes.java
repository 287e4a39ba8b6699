package io.teraleaf.storage.rowstore;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.RowCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The indexes of one version of a rowstore table's definition, used under the table's lock. */
record RowIndexes(List<RowIndex> all) {
  static final RowIndexes NONE = new RowIndexes(List.of());

  Optional<RowIndex> find(long id) {
    return all.stream().filter(index -> index.id() == id).findAny();
  }

  /** Those of the next definition. The ones that it keeps are shared with these. */
  RowIndexes redefined(
      TableSchema old,
      TableSchema changed,
      RowHeap heap,
      RowCondition.Compiler conditions,
      long nextSerial,
      long newestTimestamp) {
    List<RowIndex> kept = new ArrayList<>();
    for (IndexSchema definition : changed.indexes()) {
      Optional<RowIndex> known = find(definition.id());
      RowIndex index =
          known.orElseGet(() -> new RowIndex(changed, definition, conditions, nextSerial));
      boolean wasBuilt = known.isPresent() && isBuilt(old.index(definition.id()).orElseThrow());
      index.retarget(definition.condition(), nextSerial);
      // A replay does not repeat the call that built it.
      while (!wasBuilt && isBuilt(definition) && !index.isComplete()) {
        index.fill(heap.format(), heap.pages());
      }
      if (definition.isUnique() && changed.isLocal(definition)) {
        index.markUniqueFrom(newestTimestamp);
      }
      kept.add(index);
    }
    return new RowIndexes(List.copyOf(kept));
  }

  private static boolean isBuilt(IndexSchema definition) {
    return definition.state() != IndexSchema.State.BUILDING;
  }

  void add(Batch rows, long[] serials) {
    for (RowIndex index : all) {
      index.add(rows, serials);
    }
  }

  void remove(RowRefs rows) {
    for (RowIndex index : all) {
      index.remove(rows);
    }
  }

  long bytes() {
    long bytes = 0;
    for (RowIndex index : all) {
      bytes += index.bytes();
    }
    return bytes;
  }
}
