package io.teraleaf.cluster.transaction;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.storage.transaction.WriteStep;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps up the hidden tables that enforce unique keys which are not local. A key is changed only
 * after its row, whose lock therefore guards it too.
 */
public final class KeyTables {
  private final PartitionCalls calls;

  KeyTables(PartitionCalls calls) {
    this.calls = calls;
  }

  /** The keys of a table that are enforced through a {@link TableSchema#keyTable}. */
  public static List<IndexSchema> keysOf(TableSchema table) {
    List<IndexSchema> keys = new ArrayList<>(0);
    for (IndexSchema index : table.indexes()) {
      if (index.isEnforced() && !table.isLocal(index)) {
        keys.add(index);
      }
    }
    return keys;
  }

  /** {@code keys} has the columns of the index. */
  void add(TableSchema table, IndexSchema index, Batch keys, boolean last) {
    Batch present = entries(table, index, keys);
    if (present.size() == 0) {
      return;
    }
    TableSchema keyTable = calls.pin(table.keyTable(index));
    // One key after another, so that of two inserts of one row the loser waits and holds nothing.
    if (last) {
      calls.append(keyTable, present);
    } else {
      calls.appendNow(keyTable, present);
    }
  }

  void remove(TableSchema table, IndexSchema index, Batch keys) {
    Batch present = entries(table, index, keys);
    if (present.size() == 0) {
      return;
    }
    TableSchema keyTable = calls.pin(table.keyTable(index));
    // The snapshot is of no account: CREATE INDEX may have added the key since.
    LockedRows found =
        calls.keys.lock(keyTable, keyTable.indexes().getFirst(), present, WriteStep.NO_SNAPSHOT);
    // While an index is made or dropped, some writers do not keep it up.
    boolean complete = index.isUnique() && calls.isNewest(table);
    if (complete && found.keys().length != present.size()) {
      throw new IllegalStateException("key '" + index.name() + "' lacks entries for deleted rows");
    }
    ColumnVector rowIds = complete ? found.rowIds() : distinct(found.rowIds());
    if (rowIds.size() > 0) {
      calls.delete(keyTable, rowIds, rowIds.size());
    }
  }

  private static ColumnVector distinct(ColumnVector rowIds) {
    Set<Value> seen = new HashSet<>();
    int[] kept =
        IntStream.range(0, rowIds.size()).filter(row -> seen.add(rowIds.get(row))).toArray();
    return rowIds.gather(kept, kept.length);
  }

  /** The positions at which two batches of keys differ. */
  static int[] changed(Batch before, Batch after, List<SqlType> types) {
    int[] changed = new int[before.size()];
    int count = 0;
    for (int row = 0; row < changed.length; row++) {
      for (int column = 0; column < types.size(); column++) {
        if (!isEqual(before.column(column), after.column(column), row, types.get(column))) {
          changed[count++] = row;
          break;
        }
      }
    }
    return Arrays.copyOf(changed, count);
  }

  private static boolean isEqual(ColumnVector left, ColumnVector right, int row, SqlType type) {
    if (left.isNull(row) || right.isNull(row)) {
      return left.isNull(row) == right.isNull(row);
    }
    return switch (left) {
      case LongVector longs -> longs.values()[row] == ((LongVector) right).values()[row];
      case DoubleVector doubles -> doubles.values()[row] == ((DoubleVector) right).values()[row];
      case WideVector wide -> wide.compare(row, (WideVector) right, row) == 0;
      case BytesVector text -> {
        BytesVector other = (BytesVector) right;
        yield type.collation()
                .compare(
                    text.data(),
                    text.starts()[row],
                    text.ends()[row],
                    other.data(),
                    other.starts()[row],
                    other.ends()[row])
            == 0;
      }
    };
  }

  /** What a key table holds for rows with these keys. */
  public static Batch entries(TableSchema table, IndexSchema index, Batch keys) {
    Batch entries = withoutNulls(keys);
    for (int part = 0; part < index.columns().size(); part++) {
      if (table.columns().get(index.columns().get(part)).listsElements()) {
        entries = forEachElement(entries, part);
      }
    }
    return entries;
  }

  private static Batch forEachElement(Batch keys, int part) {
    BytesVector arrays = (BytesVector) keys.column(part);
    VectorBuilder elements = new VectorBuilder(arrays.layout(), keys.size());
    IntArrayList rows = new IntArrayList();
    ByteWriter text = new ByteWriter();
    for (int row = 0; row < keys.size(); row++) {
      for (Json.Children each = Json.of(arrays, row).children(); each.next(); ) {
        text.truncate(0);
        each.value().writeUnquoted(text);
        elements.append(Value.of(text.toByteArray()));
        rows.add(row);
      }
    }
    return keys.gather(rows.elements(), rows.size()).with(part, elements.build());
  }

  private static Batch withoutNulls(Batch keys) {
    Batch kept = keys;
    for (int column = 0; column < keys.columns().size(); column++) {
      ColumnVector values = kept.column(column);
      if (values.nulls() != null) {
        int[] rows = IntStream.range(0, kept.size()).filter(row -> !values.isNull(row)).toArray();
        kept = kept.gather(rows, rows.length);
      }
    }
    return kept;
  }
}
