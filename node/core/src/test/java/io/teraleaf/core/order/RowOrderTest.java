package io.teraleaf.core.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowOrderTest {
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
            .limit(2)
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
