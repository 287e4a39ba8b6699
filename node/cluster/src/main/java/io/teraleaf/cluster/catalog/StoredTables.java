package io.teraleaf.cluster.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.Evolution;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.storage.index.Seek;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tables as partitions know them: with a column for each of their {@link StoredColumns} slots. */
public final class StoredTables {
  private static final LoadingCache<TableSchema, TableSchema> REARRANGED =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(StoredTables::rearrange);

  private StoredTables() {}

  public static TableSchema of(TableSchema table) {
    return table.stored().isInOrder() ? table : REARRANGED.get(table);
  }

  /** An index of the table, as its stored form has it. */
  public static IndexSchema of(TableSchema table, IndexSchema index) {
    return table.stored().isInOrder() ? index : rearrange(index, table.stored());
  }

  public static @Nullable Seek of(TableSchema table, @Nullable Seek seek) {
    StoredColumns layout = table.stored();
    return seek == null || layout.isInOrder()
        ? seek
        : new Seek(
            seek.indexId(),
            layout.placesOf(seek.columns()),
            seek.ranges(),
            seek.ends(),
            rearrange(seek.implied(), layout));
  }

  private static TableSchema rearrange(TableSchema table) {
    StoredColumns layout = table.stored();
    List<ColumnSchema> columns = new ArrayList<>();
    for (StoredColumns.Slot slot : layout.slots()) {
      // Sparse, as the slot of a dropped column holds only NULLs from now on.
      columns.add(
          new ColumnSchema("", slot.type(), true, new ColumnDefault.None(), false, true, ""));
    }
    for (int column = 0; column < table.columns().size(); column++) {
      columns.set(layout.placeOf(column), table.columns().get(column));
    }
    Evolution evolution = table.evolution();
    return table
        .withColumns(
            columns,
            layout.placesOf(table.shardKey()),
            table.sortKey().stream()
                .map(key -> new SortColumn(layout.placeOf(key.column()), key.descending()))
                .toList(),
            table.indexes().stream().map(index -> rearrange(index, layout)).toList())
        .withEvolution(evolution.withColumns(StoredColumns.inOrder(layout.slots())));
  }

  private static IndexSchema rearrange(IndexSchema index, StoredColumns layout) {
    return index
        .withColumns(layout.placesOf(index.columns()))
        .withTarget(rearrange(index.condition(), layout), index.builder());
  }

  private static @Nullable IndexCondition rearrange(
      @Nullable IndexCondition condition, StoredColumns layout) {
    return condition == null
        ? null
        : new IndexCondition(
            condition.text(),
            PlanCodec.encode(
                PlanCodec.decode(condition.expression())
                    .mapColumns(column ->
                        new Expression.ColumnRef(layout.placeOf(column.index()), column.type()))),
            condition.timeZone(),
            condition.dateOrder());
  }
}
