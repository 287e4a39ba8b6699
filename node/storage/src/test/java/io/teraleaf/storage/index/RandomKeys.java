package io.teraleaf.storage.index;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.RandomColumns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Seeded keys and ranges that often hit some rows, and the slow way to their answers. */
final class RandomKeys {
  private final Random random;
  private final TableSchema table;
  private final List<Integer> columns;

  RandomKeys(Random random, TableSchema table, List<Integer> columns) {
    this.random = random;
    this.table = table;
    this.columns = columns;
  }

  static TableSchema table(List<SqlType> types, List<SortColumn> sortKey) {
    List<ColumnSchema> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> ColumnSchema.of("c" + i, types.get(i)))
            .toList();
    return new TableSchema(1, "d", "t", columns, List.of(), sortKey, "");
  }

  static IndexSchema index(long id, boolean hash, List<Integer> columns) {
    return new IndexSchema(
        id, "i" + id, IndexSchema.Kind.PLAIN, hash, columns, IndexSchema.State.READY, "");
  }

  static List<Integer> someColumns(Random random) {
    List<Integer> all =
        new ArrayList<>(IntStream.range(0, RandomColumns.TYPES.size()).boxed().toList());
    Collections.shuffle(all, random);
    return List.copyOf(all.subList(0, RandomColumns.pick(random, 1, 1, 2, 3)));
  }

  /** Keys of the rows, with changed case, mixed from two rows, or from elsewhere. */
  Keys keys(Batch rows, int count) {
    List<SqlType> types = table.typesOf(columns);
    Batch strangers = RandomColumns.batch(random, types, count);
    BatchBuilder builder = new BatchBuilder(types, count);
    for (int key = 0; key < count; key++) {
      List<Value> values = new ArrayList<>(rows.select(columns).row(random.nextInt(rows.size())));
      int part = random.nextInt(columns.size());
      switch (random.nextInt(5)) {
        case 0 -> values.set(part, strangers.column(part).get(key));
        case 1 -> values.set(part, rows.column(columns.get(part)).get(random.nextInt(rows.size())));
        case 2 ->
            values.replaceAll(value ->
                value instanceof Value.OfBytes bytes
                    ? Value.of(bytes.text().toUpperCase(Locale.ROOT))
                    : value);
        default -> {}
      }
      builder.appendRow(values);
    }
    Batch keys = builder.build();
    return new Keys(
        random.nextBoolean() ? keys : keys.gather(SortedRuns.order(types, keys), count), types);
  }

  List<KeyRange> ranges(Batch rows, boolean wholeKeys) {
    Batch keys = keys(rows, RandomColumns.pick(random, 1, 1, 2, 6)).values();
    List<KeyRange> ranges = new ArrayList<>();
    for (List<Value> key : RandomColumns.rows(keys)) {
      if (key.contains(Value.NULL)) {
        continue;
      }
      int equal = wholeKeys ? key.size() : random.nextInt(key.size() + 1);
      if (equal == key.size()) {
        ranges.add(KeyRange.point(key));
      } else {
        Value other = rows.column(columns.get(equal)).get(random.nextInt(rows.size()));
        ranges.add(
            new KeyRange(
                key.subList(0, equal),
                bound(key.get(equal)),
                bound(random.nextBoolean() ? other : key.get(equal))));
      }
    }
    return ranges;
  }

  private KeyRange.@Nullable Bound bound(Value value) {
    return value.isNull() || random.nextInt(4) == 0
        ? null
        : new KeyRange.Bound(value, random.nextInt(3) > 0);
  }

  int[] rowsIn(Batch rows, List<KeyRange> ranges) {
    return IntStream.range(0, rows.size())
        .filter(row -> ranges.stream().anyMatch(range -> range.contains(table, columns, rows, row)))
        .toArray();
  }

  /** Every pair of a key and an equal row, in the form that {@link #pairs} gives. */
  long[] equalPairs(Batch rows, Keys keys) {
    Comparator<List<Value>> order =
        (a, b) ->
            IntStream.range(0, a.size())
                .map(part ->
                    Value.compare(a.get(part), b.get(part), keys.types().get(part).collation()))
                .filter(sign -> sign != 0)
                .findFirst()
                .orElse(0);
    Map<List<Value>, List<Integer>> byKey = new TreeMap<>(order);
    Batch rowKeys = rows.select(columns);
    for (int row = 0; row < rows.size(); row++) {
      byKey.computeIfAbsent(rowKeys.row(row), _ -> new ArrayList<>()).add(row);
    }
    return pairs(matches -> {
      for (int key = 0; key < keys.size(); key++) {
        List<Value> values = keys.values().row(key);
        for (int row :
            values.contains(Value.NULL)
                ? List.<Integer>of()
                : byKey.getOrDefault(values, List.of())) {
          matches.accept(key, row);
        }
      }
    });
  }

  static long[] pairs(Consumer<Keys.Matches> search) {
    LongStream.Builder pairs = LongStream.builder();
    search.accept((key, position) -> pairs.add((long) key << Integer.SIZE | position));
    return pairs.build().sorted().toArray();
  }
}
