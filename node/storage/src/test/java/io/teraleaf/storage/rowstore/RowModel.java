package io.teraleaf.storage.rowstore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.TableVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every version that a table was ever given, and checks of a reader against them. */
final class RowModel {
  private record Row(List<Value> values, long born, long died) {}

  private final Random random;
  private final List<Row> rows = new ArrayList<>();

  RowModel(Random random) {
    this.random = random;
  }

  void add(List<Value> values, long born, long died) {
    rows.add(new Row(values, born, died));
  }

  /** Deletes a share of a random range of rows; the set also has some that were dead already. */
  RowSet delete(double share, long timestamp) {
    RowSet addresses = new RowSet();
    int from = random.nextBoolean() ? 0 : random.nextInt(rows.size() + 1);
    for (int serial = from, end = random.nextInt(from, rows.size() + 1); serial < end; serial++) {
      Row row = rows.get(serial);
      if (row.born() < timestamp && random.nextDouble() < share) {
        addresses.add(Serials.toAddress(serial));
        if (row.died() == Long.MAX_VALUE) {
          rows.set(serial, new Row(row.values(), row.born(), timestamp));
        }
      }
    }
    return addresses;
  }

  Map<Long, List<Value>> at(long timestamp) {
    Map<Long, List<Value>> visible = new TreeMap<>();
    for (int serial = 0; serial < rows.size(); serial++) {
      Row row = rows.get(serial);
      if (row.born() <= timestamp && timestamp < row.died()) {
        visible.put(Serials.toAddress(serial), row.values());
      }
    }
    return visible;
  }

  void check(TableSchema table, TableVersion version, Map<Long, List<Value>> visible) {
    RowSet hidden = new RowSet();
    hidden.add(Addresses.of(Addresses.ofUncommitted(0), 0));
    Map<Long, List<Value>> expected = new TreeMap<>(visible);
    for (int left = rows.isEmpty() ? 0 : 20; left > 0; left--) {
      long address = Serials.toAddress(random.nextInt(rows.size() + 2));
      assertEquals(visible.containsKey(address), version.shows(address));
      if (visible.containsKey(address)) {
        assertEquals(visible.get(address), version.read(new long[] {address}, 1).row(0));
      }
      hidden.add(address);
      expected.remove(address);
    }
    assertEquals(
        expected,
        TestTables.rows(TestTables.collect(version, null, hidden), table.columns().size()));
    for (IndexSchema index : table.indexes()) {
      checkSeek(table, index, version, hidden, expected);
      if (index.state() == IndexSchema.State.READY || random.nextInt(4) == 0) {
        checkMatch(table, index, version, visible);
      }
    }
  }

  private void checkSeek(
      TableSchema table,
      IndexSchema index,
      TableVersion version,
      RowSet hidden,
      Map<Long, List<Value>> expected) {
    List<KeyRange> ranges =
        Stream.generate(() -> range(table, index)).limit(1 + random.nextInt(3)).toList();
    Seek seek =
        new Seek(random.nextBoolean() ? index.id() : Seek.SORT_KEY, index.columns(), ranges);
    Map<Long, List<Value>> found =
        TestTables.rows(TestTables.collect(version, seek, hidden), table.columns().size());
    found.forEach((address, values) -> assertEquals(expected.get(address), values));
    Batch all = batchOf(table.types(), expected.values());
    int row = 0;
    for (long address : expected.keySet()) {
      for (KeyRange range : ranges) {
        assertTrue(
            found.containsKey(address) || !range.contains(table, index.columns(), all, row),
            () -> "a row is missing from " + range);
      }
      row++;
    }
  }

  private void checkMatch(
      TableSchema table, IndexSchema index, TableVersion version, Map<Long, List<Value>> visible) {
    List<List<Value>> keys = Stream.generate(() -> key(table, index, true)).limit(4).toList();
    List<SqlType> types = table.typesOf(index.columns());
    List<List<Long>> found =
        Stream.<List<Long>>generate(ArrayList::new).limit(keys.size()).toList();
    version.match(
        index,
        new Keys(batchOf(types, keys), types),
        (key, address) -> found.get(key).add(address));
    for (int place = 0; place < keys.size(); place++) {
      List<Value> key = keys.get(place);
      List<Long> expected =
          visible.entrySet().stream()
              .filter(row ->
                  IntStream.range(0, key.size())
                      .allMatch(part ->
                          !key.get(part).isNull()
                              && Value.compare(
                                      key.get(part),
                                      row.getValue().get(index.columns().get(part)),
                                      types.get(part).collation())
                                  == 0))
              .map(Map.Entry::getKey)
              .toList();
      assertEquals(expected, found.get(place).stream().sorted().toList());
    }
  }

  private KeyRange range(TableSchema table, IndexSchema index) {
    List<Value> key = key(table, index, false);
    int equal = index.hash() ? key.size() : random.nextInt(key.size() + 1);
    if (equal == key.size()) {
      return KeyRange.point(key);
    }
    Supplier<KeyRange.@Nullable Bound> bound =
        () ->
            random.nextInt(4) == 0
                ? null
                : new KeyRange.Bound(key(table, index, false).get(equal), random.nextBoolean());
    return new KeyRange(key.subList(0, equal), bound.get(), bound.get());
  }

  /** Mostly the key of some row. */
  private List<Value> key(TableSchema table, IndexSchema index, boolean mayBeNull) {
    Row row = rows.isEmpty() ? null : rows.get(random.nextInt(rows.size()));
    return index.columns().stream()
        .map(column ->
            row == null
                    || random.nextInt(8) == 0
                    || (!mayBeNull && row.values().get(column).isNull())
                ? RandomValues.next(random, table.columns().get(column).type())
                : row.values().get(column))
        .toList();
  }

  static Batch batchOf(List<SqlType> types, Collection<List<Value>> rows) {
    BatchBuilder batch = new BatchBuilder(types, rows.size());
    rows.forEach(batch::appendRow);
    return batch.build();
  }
}
