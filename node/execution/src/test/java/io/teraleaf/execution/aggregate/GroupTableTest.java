package io.teraleaf.execution.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTableTest {
  @ParameterizedTest
  @CsvSource({
    "s, 3",
    "s, 3000",
    "s, 40000",
    "n, 3",
    "n, 20000",
    "nn, 40",
    "sn, 30",
    "sns, 60",
    "w, 50"
  })
  void rememberedKeysGetTheGroupsThatHashingGives(String columns, int distinct) {
    List<SqlType> types = typesOf(columns);
    GroupTable table = new GroupTable(types);
    Map<List<Value>, Integer> groups = new HashMap<>();
    Random random = new Random(distinct);
    for (int batch = 0; batch < 40; batch++) {
      BatchBuilder builder = new BatchBuilder(types, 0);
      List<List<Value>> folded = new ArrayList<>();
      for (int row = 0; row < 2000; row++) {
        // Most rows repeat a few keys, and the others spread further as time goes on.
        int limit = random.nextInt(3) > 0 ? 2 : distinct * (1 + batch / 10);
        List<Integer> numbers = random.ints(types.size(), 0, limit).boxed().toList();
        folded.add(key(types, numbers, batch, "a"));
        builder.appendRow(key(types, numbers, batch, random.nextBoolean() ? "a" : "A"));
      }
      int[] assigned = table.assign(builder.build());
      int[] expected = new int[assigned.length];
      Arrays.setAll(expected, row -> groups.computeIfAbsent(folded.get(row), _ -> assigned[row]));
      assertThat(Arrays.mismatch(assigned, expected)).isEqualTo(-1);
    }
    assertThat(Set.copyOf(groups.values()).size()).isEqualTo(groups.size()).isEqualTo(table.size());
  }

  private static List<Value> key(
      List<SqlType> types, List<Integer> numbers, int batch, String letter) {
    List<Value> key = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      int number = numbers.get(column);
      long signed = number % 2 == 0 ? number : -number;
      boolean extreme = number == 2 && batch > 35;
      key.add(
          switch (types.get(column).layout()) {
            case BYTES -> Value.of(number == 0 ? "" : letter.repeat(number % 37) + number / 37);
            case WIDE -> Value.of(BigInteger.valueOf(signed).shiftLeft(extreme ? 64 : 0));
            default -> Value.of(extreme ? Long.MIN_VALUE : signed);
          });
      if (number == 1 && batch % 3 == 0) {
        key.set(column, Value.NULL);
      }
    }
    return key;
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "n", "w", "sn", "ns"})
  void keysThatComeInOrderWithGapsAndStrangersKeepTheirGroups(String columns) {
    List<SqlType> types = typesOf(columns);
    GroupTable table = new GroupTable(types);
    Map<List<Value>, Integer> groups = new HashMap<>();
    Random random = new Random(1);
    for (int batch = 1; batch < 12; batch++) {
      BatchBuilder builder = new BatchBuilder(types, 0);
      List<List<Value>> folded = new ArrayList<>();
      for (int number = 0; number < 1500; number++) {
        List<Integer> numbers = new ArrayList<>(Collections.nCopies(types.size(), number));
        if (random.nextInt(600) == 0) {
          numbers.set(random.nextInt(types.size()), random.nextInt(3000));
        }
        if (random.nextInt(600) > 0) {
          folded.add(key(types, numbers, batch, "a"));
          builder.appendRow(key(types, numbers, batch, random.nextInt(600) > 0 ? "a" : "A"));
        }
      }
      int[] assigned = table.assign(builder.build());
      int[] expected = new int[assigned.length];
      Arrays.setAll(expected, row -> groups.computeIfAbsent(folded.get(row), _ -> assigned[row]));
      assertThat(Arrays.mismatch(assigned, expected)).isEqualTo(-1);
    }
    assertThat(Set.copyOf(groups.values())).hasSize(groups.size()).hasSize(table.size());
  }

  private static List<SqlType> typesOf(String columns) {
    return columns
        .chars()
        .mapToObj(letter ->
            letter == 's'
                ? SqlType.varchar(50)
                : letter == 'n' ? SqlType.BIGINT : SqlType.decimal(40, 0))
        .toList();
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
