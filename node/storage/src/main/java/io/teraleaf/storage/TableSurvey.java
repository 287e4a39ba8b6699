package io.teraleaf.storage;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.columnstore.ColumnVersion;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.Arrangement;
import io.teraleaf.storage.table.Chores;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableUsage;
import io.teraleaf.storage.table.TableVersion;
import java.util.List;

/** Tells what a partition holds of a table. It reads files only without the state's lock. */
final class TableSurvey {
  private final PartitionState state;

  TableSurvey(PartitionState state) {
    this.state = state;
  }

  TableStats stats(long tableId) {
    return state.inspect(tableId, TableStore::stats).orElse(TableStats.EMPTY);
  }

  TableUsage usage(long tableId, boolean mergeDue) {
    record Seen(ColumnVersion version, TableStats stats, Chores flushes, Chores merges) {}
    Seen seen =
        state
            .inspectColumnstore(
                tableId,
                table ->
                    new Seen(
                        table.at(TableVersion.LATEST),
                        table.stats(),
                        table.flushes().read(table.isFlushDue()),
                        table.merges().read(mergeDue)))
            .orElse(null);
    if (seen == null) {
      return new TableUsage(stats(tableId), 0, Chores.NONE, Chores.NONE);
    }
    try (ColumnVersion version = seen.version()) {
      return new TableUsage(seen.stats(), version.plainBytes(), seen.flushes(), seen.merges());
    }
  }

  Batch sample(TableSchema table, RowSampler.Request request, long seed) {
    Arrangement arrangement = arrangementOf(table);
    try (TableVersion version =
        state.inspect(table.id(), store -> store.at(TableVersion.LATEST)).orElse(null)) {
      return RowSampler.draw(table, arrangement, version, request, seed);
    }
  }

  List<SegmentDescription> segments(long tableId) {
    try (ColumnVersion version =
        state.inspectColumnstore(tableId, table -> table.at(TableVersion.LATEST)).orElse(null)) {
      return version == null ? List.of() : version.describeSegments();
    }
  }

  /** How the stored rows appear to one version of the table. */
  Arrangement arrangementOf(TableSchema table) {
    TableSchema known = state.schemaOf(table.id());
    return new Arrangement(table.stored(), known == null ? 0 : known.columns().size());
  }
}
