package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import java.util.ArrayList;
import java.util.List;

/** The tables, all {@code (id PRIMARY KEY, value, code)}. The seed picks their types and keys. */
public final class Schema {
  public static final String DATABASE = "shop";
  public static final String RECEIPTS = "receipts";

  /** A few rows that all clients compete for. */
  static final String ACCOUNTS = "accounts";

  /** Rows that come and go in ranges: a columnstore table and a rowstore table. */
  static final List<String> ITEMS = List.of("columns", "rows");

  public static final List<String> BESIDE_RECEIPTS = List.of(ACCOUNTS, "columns", "rows");

  private static final int ID = 0;
  private static final int CODE = 2;

  private Schema() {}

  public static void createTables(Aggregator aggregator) {
    create(aggregator, DATABASE, RECEIPTS, Chance.oneIn(2), false);
    create(aggregator, DATABASE, ACCOUNTS, Chance.oneIn(2), Chance.oneIn(5));
    create(aggregator, DATABASE, ITEMS.getFirst(), false, false);
    create(aggregator, DATABASE, ITEMS.getLast(), true, false);
  }

  static void create(
      Aggregator aggregator, String database, String name, boolean rowstore, boolean reference) {
    List<IndexSchema> keys = new ArrayList<>(List.of(key("PRIMARY", IndexSchema.Kind.PRIMARY, ID)));
    // It lacks the shard key, so a hidden table in other partitions enforces it.
    if (!name.equals(RECEIPTS) && Chance.oneIn(5)) {
      keys.add(key("code", IndexSchema.Kind.UNIQUE, CODE));
    }
    List<ColumnSchema> columns =
        List.of(
            new ColumnSchema(
                "id", SqlType.BIGINT, false, new ColumnDefault.None(), true, false, ""),
            ColumnSchema.of("value", SqlType.BIGINT),
            ColumnSchema.of("code", SqlType.BIGINT));
    Scheduler.note(
        "create table %s: %s%s, %d keys"
            .formatted(
                name,
                rowstore ? "rowstore" : "columnstore",
                reference ? " reference" : "",
                keys.size()));
    aggregator.createTable(
        new TableSchema(
            0,
            0,
            database,
            name,
            columns,
            reference ? List.of() : List.of(ID),
            List.of(SortColumn.ascending(ID)),
            keys,
            new TableOptions(rowstore, reference, false, 1),
            ""),
        false);
  }

  private static IndexSchema key(String name, IndexSchema.Kind kind, int column) {
    return new IndexSchema(0, name, kind, false, List.of(column), IndexSchema.State.READY, "");
  }

  static Batch batchOf(List<Row> rows) {
    return Batch.of(
        LongVector.of(rows.stream().mapToLong(Row::id).toArray()),
        LongVector.of(rows.stream().mapToLong(Row::value).toArray()),
        LongVector.of(rows.stream().mapToLong(row -> -row.id()).toArray()));
  }
}
