package io.teraleaf.storage.index;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys of one index that are looked for together, in many places. What a search works out about
 * them is kept for the next. For one thread.
 */
public final class Keys {
  /** Takes each pair of a key and a row that equals it. */
  public interface Matches {
    void accept(int key, int position);
  }

  /** The smallest and largest of a column's values that are not NULL; NULL if there are none. */
  record Extent(Value min, Value max) {}

  /** The keys by their hashes. Links are key numbers plus one. */
  private record Table(long[] filter, int[] heads, int[] next) {}

  private final Batch values;
  private final List<SqlType> types;
  private final @Nullable Extent[] extents;
  private long @Nullable [] hashes;
  private @Nullable Table table;
  private @Nullable Boolean ascending;

  /** {@code values} has the index's columns in its order, or only the first of an ordered index. */
  public static Keys of(TableSchema table, IndexSchema index, Batch values) {
    return new Keys(values, table.typesOf(index.columns().subList(0, values.columns().size())));
  }

  /** A key with a NULL equals no row. */
  public Keys(Batch values, List<SqlType> types) {
    this.values = values;
    this.types = types;
    extents = new Extent[types.size()];
  }

  public Batch values() {
    return values;
  }

  public List<SqlType> types() {
    return types;
  }

  /** Those of an index's columns that the keys have values for. */
  public List<Integer> among(List<Integer> columns) {
    return columns.size() == types.size() ? columns : List.copyOf(columns.subList(0, types.size()));
  }

  public int size() {
    return values.size();
  }

  /** The hashes that {@link RowHashes} gives them, which nobody may change. */
  public long[] hashes() {
    if (hashes == null) {
      hashes = RowHashes.of(values, types);
    }
    return hashes;
  }

  boolean hasNull(int key) {
    return values.hasNull(key);
  }

  KeyRange point(int key) {
    Value[] parts = new Value[types.size()];
    for (int part = 0; part < parts.length; part++) {
      parts[part] = values.column(part).get(key);
    }
    return KeyRange.point(Arrays.asList(parts));
  }

  boolean areAscending() {
    if (ascending == null) {
      ascending = KeyComparison.endOfAscent(types, values, 0) == size();
    }
    return ascending;
  }

  Extent extent(int part) {
    Extent known = extents[part];
    if (known == null) {
      known = findExtent(values.column(part), types.get(part).collation());
      extents[part] = known;
    }
    return known;
  }

  private Extent findExtent(ColumnVector column, Collation collation) {
    int min = -1;
    int max = -1;
    for (int key = 0; key < size(); key++) {
      if (column.isNull(key)) {
        continue;
      }
      if (min < 0) {
        min = key;
        max = key;
      } else if (RowOrder.compare(column, key, column, max, collation) > 0) {
        max = key;
      } else if (RowOrder.compare(column, key, column, min, collation) < 0) {
        min = key;
      }
    }
    return min < 0
        ? new Extent(Value.NULL, Value.NULL)
        : new Extent(column.get(min), column.get(max));
  }

  /** Looks each row up among the keys, which is the quicker way round when the keys are many. */
  void matchEach(Batch rowKeys, int firstPosition, Matches matches) {
    Table known = table();
    long[] keyHashes = hashes();
    long[] rowHashes = RowHashes.of(rowKeys, types);
    for (int row = 0; row < rowHashes.length; row++) {
      long hash = rowHashes[row];
      if (!BloomFilter.mayHold(known.filter, hash)) {
        continue;
      }
      for (int key = known.heads[BloomFilter.slot(hash, size())] - 1;
          key >= 0;
          key = known.next[key] - 1) {
        if (keyHashes[key] == hash
            && KeyComparison.compare(types, values, key, rowKeys, row) == 0) {
          matches.accept(key, firstPosition + row);
        }
      }
    }
  }

  private Table table() {
    if (table == null) {
      long[] keyHashes = hashes();
      int[] heads = new int[size() + 1];
      int[] next = new int[size()];
      for (int key = size() - 1; key >= 0; key--) {
        if (!hasNull(key)) {
          int slot = BloomFilter.slot(keyHashes[key], size());
          next[key] = heads[slot];
          heads[slot] = key + 1;
        }
      }
      table = new Table(BloomFilter.build(keyHashes, size()), heads, next);
    }
    return table;
  }
}
