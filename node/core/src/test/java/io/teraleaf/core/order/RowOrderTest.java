package io.teraleaf.core.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.RandomColumns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowOrderTest {
  @Test
  void stringsWithLongCommonStartsSortAsTheyCompare() {
    String[] letters = {"a", "A", "b", " ", "\0", "~", "0", "é"};
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      Collation collation =
          RandomColumns.pick(
              random,
              Collation.all().stream().map(Collation::order).distinct().toArray(Collation[]::new));
      String start = "x".repeat(RandomColumns.pick(random, 0, 5, 7, 400));
      List<Value> values =
          Stream.generate(() ->
                  start
                      + random
                          .ints(random.nextInt(12), 0, letters.length)
                          .mapToObj(i -> letters[i])
                          .collect(Collectors.joining()))
              .limit(2000)
              .map(Value::of)
              .toList();
      RowOrder order =
          new RowOrder(
              List.of(SqlType.varchar(500).withCollation(collation)),
              List.of(SortColumn.ascending(0)));

      Batch sorted = order.sort(Batch.of(ColumnVector.of(Layout.BYTES, values)));

      assertThat(RandomColumns.values(sorted.column(0)))
          .as("seed " + seed)
          .isEqualTo(values.stream().sorted((a, b) -> Value.compare(a, b, collation)).toList());
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void sortsAsAStableComparisonSortDoes(int seed) {
    Random random = new Random(Hashes.mix(seed));
    List<SqlType> types = RandomColumns.TYPES;
    Batch rows = RandomColumns.batch(random, types, RandomColumns.pick(random, 0, 1, 200, 3000));
    List<SortColumn> keys =
        Stream.generate(() -> new SortColumn(random.nextInt(types.size()), random.nextBoolean()))
            .limit(2 + seed % 3)
            .toList();
    List<List<Value>> expected = new ArrayList<>(RandomColumns.rows(rows));
    for (SortColumn key : keys.reversed()) {
      Comparator<List<Value>> order =
          (a, b) ->
              Value.compare(
                  a.get(key.column()), b.get(key.column()), types.get(key.column()).collation());
      expected.sort(key.descending() ? order.reversed() : order);
    }
    assertThat(RandomColumns.rows(new RowOrder(types, keys).sort(rows))).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalValuesHashAlike(int seed) {
    Random random = new Random(Hashes.mix(seed));
    for (SqlType type : RandomColumns.TYPES) {
      List<SqlType> types = List.of(type);
      RowOrder order = new RowOrder(types, List.of(SortColumn.ascending(0)));
      Batch rows = order.sort(RandomColumns.batch(random, types, 500));
      long[] hashes = RowHashes.of(rows, types);
      for (int row = 1; row < rows.size(); row++) {
        assertThat(hashes[row] == hashes[row - 1])
            .isEqualTo(order.compare(rows, row, rows, row - 1) == 0);
      }
    }
  }
}
