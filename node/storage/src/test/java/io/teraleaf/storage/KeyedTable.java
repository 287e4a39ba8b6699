package io.teraleaf.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A table of (key, version, tag) with a primary key and an ordered index on the tag. */
record KeyedTable(TableSchema schema) {
  static final int TAGS = 7;

  record Row(long key, long version, long address) {}

  enum Layout {
    SORTED_BY_KEY,
    SORTED_BY_TAG,
    UNSORTED,
    ROWSTORE
  }

  static KeyedTable of(Layout layout) {
    List<SortColumn> sortKey =
        switch (layout) {
          case SORTED_BY_KEY -> List.of(SortColumn.ascending(0));
          case SORTED_BY_TAG -> List.of(SortColumn.ascending(2));
          case UNSORTED, ROWSTORE -> List.of();
        };
    return new KeyedTable(
        new TableSchema(
            1,
            0,
            "shop",
            "keyed",
            Stream.of("k", "version", "tag")
                .map(name -> ColumnSchema.of(name, SqlType.BIGINT))
                .toList(),
            List.of(0),
            sortKey,
            List.of(
                new IndexSchema(
                    2,
                    "PRIMARY",
                    IndexSchema.Kind.PRIMARY,
                    true,
                    List.of(0),
                    IndexSchema.State.READY,
                    ""),
                new IndexSchema(
                    3,
                    "tag",
                    IndexSchema.Kind.PLAIN,
                    false,
                    List.of(2),
                    IndexSchema.State.READY,
                    "")),
            new TableOptions(layout == Layout.ROWSTORE, false, false, 1),
            ""));
  }

  IndexSchema primaryKey() {
    return schema.indexes().getFirst();
  }

  static Batch rows(long[] keys, long[] versions) {
    return Batch.of(
        LongVector.of(keys),
        LongVector.of(versions),
        LongVector.of(Arrays.stream(versions).map(version -> version % TAGS).toArray()));
  }

  static Batch row(long key, long version) {
    return rows(new long[] {key}, new long[] {version});
  }

  static Batch keys(long... keys) {
    return Batch.of(LongVector.of(keys));
  }

  List<Row> scan(Partition partition, ReadView view) {
    return read(partition, view, null);
  }

  List<Row> seekKey(Partition partition, ReadView view, long key) {
    Seek seek = new Seek(2, List.of(0), List.of(KeyRange.point(List.of(Value.of(key)))));
    return read(partition, view, seek).stream().filter(row -> row.key() == key).toList();
  }

  List<Row> seekTag(Partition partition, ReadView view, long tag) {
    Seek seek = new Seek(3, List.of(2), List.of(KeyRange.point(List.of(Value.of(tag)))));
    return read(partition, view, seek).stream().filter(row -> row.version() % TAGS == tag).toList();
  }

  private List<Row> read(Partition partition, ReadView view, Seek seek) {
    List<Row> found = new ArrayList<>();
    try (TableSnapshot snapshot = partition.snapshot(schema.id(), view, seek)) {
      for (SegmentRows rows : snapshot.segments()) {
        Batch all = rows.segment().read(0, rows.segment().rowCount());
        int[] shown = TestNode.shown(rows);
        assertThat(shown).hasSize(rows.visibleCount());
        for (int row : shown) {
          found.add(new Row(at(all, 0, row), at(all, 1, row), rows.firstAddress() + row));
        }
      }
      for (MemoryRows rows : snapshot.memoryRows()) {
        Batch batch = rows.read(List.of(0, 1, RowIds.COLUMN), 0, rows.slots());
        for (int row = 0; row < batch.size(); row++) {
          found.add(new Row(at(batch, 0, row), at(batch, 1, row), at(batch, 2, row)));
        }
      }
    }
    return found;
  }

  static long at(Batch batch, int column, int row) {
    return ((LongVector) batch.column(column)).values()[row];
  }
}
