package io.teraleaf.execution.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTableTest {
  @ParameterizedTest
  @ValueSource(ints = {3, 3000, 100_000})
  void rememberedStringsGetTheGroupsThatHashingGives(int distinct) {
    List<SqlType> types = List.of(SqlType.varchar(30));
    GroupTable table = new GroupTable(types);
    GroupTable twin = new GroupTable(types);
    Random random = new Random(distinct);
    for (int batch = 0; batch < 20; batch++) {
      List<Value> values = new ArrayList<>();
      for (int number : random.ints(2000, 0, distinct).toArray()) {
        String padding = (random.nextBoolean() ? "a" : "A").repeat(number % 17);
        values.add(number == 1 ? Value.NULL : Value.of(number == 0 ? "" : padding + number / 17));
      }
      Batch keys = Batch.of(ColumnVector.of(Layout.BYTES, values));
      assertThat(table.assign(keys)).isEqualTo(twin.assignByHash(keys));
    }
  }

  @Test
  void stringsJoinTheHashOnceTheNumbersDoNotTellGroupsApart() {
    GroupTable table = new GroupTable(List.of(SqlType.BIGINT, SqlType.varchar(30)));
    Map<List<Value>, Integer> groups = new HashMap<>();
    Random random = new Random(1);
    for (int batch = 0; batch < 12; batch++) {
      long[] ids = random.longs(500, 0, 300).toArray();
      int strays = batch * batch;
      List<Value> names =
          IntStream.range(0, ids.length)
              .mapToObj(row -> Value.of("name " + (row < strays ? random.nextInt(3) : ids[row])))
              .toList();
      Batch keys = Batch.of(LongVector.of(ids), ColumnVector.of(Layout.BYTES, names));
      int[] assigned = table.assign(keys);
      for (int row = 0; row < ids.length; row++) {
        int group = assigned[row];
        assertThat(groups.computeIfAbsent(keys.row(row), _ -> group)).isEqualTo(group);
        assertThat(table.keys().row(group)).isEqualTo(keys.row(row));
      }
    }
    assertThat(table.size()).isEqualTo(groups.size());
  }

  @Test
  void keysWithOneHashStayApart() {
    // The second key is chosen to undo the difference that the first key makes to the hash.
    long golden = 0x9E37_79B9_7F4A_7C15L;
    long colliding = (Hashes.combine(0, 1) - Hashes.combine(0, 2)) * golden;
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT);
    Batch keys = Batch.of(LongVector.of(1, 2, 1, 2), LongVector.of(0, colliding, 0, colliding));
    assertThat(Arrays.stream(RowHashes.of(keys, types)).distinct()).hasSize(1);

    GroupTable table = new GroupTable(types);
    assertThat(table.assign(keys)).containsExactly(0, 1, 0, 1);
    assertThat(table.assign(keys.slice(1, 2))).containsExactly(1, 0);
  }
}
