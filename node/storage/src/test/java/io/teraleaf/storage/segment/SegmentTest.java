package io.teraleaf.storage.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.kernels.Kernels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentTest {
  private static final List<SqlType> TYPES = RandomColumns.TYPES;

  private final Disk disk = new LocalDisk();
  @TempDir Path folder;

  private Path write(Batch rows) {
    Path file = folder.resolve("7.segment");
    SegmentWriter.write(disk, file, 7, TYPES, rows);
    return file;
  }

  @Test
  void everyEncodingReadsAndSeeksWhatWasWritten() {
    Set<Encoding> met = EnumSet.noneOf(Encoding.class);
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(Hashes.mix(seed));
      Batch rows =
          RandomColumns.batch(random, TYPES, RandomColumns.pick(random, 1, 65, 2048, 5000, 9000));
      try (Segment segment = Segment.open(disk, write(rows), 7, TYPES)) {
        for (int column = 0; column < TYPES.size(); column++) {
          check(
              random,
              segment.column(column),
              rows.column(column),
              "seed " + seed + ", column " + column);
          met.add(segment.column(column).data().encoding());
        }
      }
    }
    assertThat(met).containsExactly(Encoding.values());
  }

  @Test
  void columnsLargerThanOneWriteReadBack() {
    Random random = new Random(3);
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT);
    Batch rows =
        Batch.of(
            LongVector.of(random.longs(600_000).toArray()),
            LongVector.of(random.longs(600_000).toArray()));
    Path file = folder.resolve("large.segment");
    SegmentWriter.write(disk, file, 1, types, rows);
    try (Segment segment = Segment.open(disk, file, 1, types)) {
      Batch read = segment.read(0, rows.size());
      for (int column = 0; column < types.size(); column++) {
        assertThat(((LongVector) read.column(column)).values())
            .isEqualTo(((LongVector) rows.column(column)).values());
      }
    }
  }

  @Test
  void stringsOfAnyBytesSurviveSymbolsAndDigitsShrinkByHalf() {
    List<SqlType> types = List.of(SqlType.varchar(2000).withCollation(Collation.BINARY));
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      byte[] alphabet =
          seed == 0 ? "0123456789".getBytes(UTF_8) : new byte[] {0, -1, 1, 'a', (byte) seed};
      VectorBuilder strings = new VectorBuilder(Layout.BYTES, 0);
      for (int row = 0; row < 3000; row++) {
        byte[] string =
            new byte
                [seed == 0
                    ? 120
                    : random.nextInt(row % 100 == 0 ? SymbolData.MAX_STRING_BYTES + 1 : 40)];
        for (int at = 0; at < string.length; at++) {
          string[at] =
              random.nextInt(500) == 0
                  ? (byte) random.nextInt()
                  : alphabet[random.nextInt(alphabet.length)];
        }
        strings.appendBytes(string);
      }
      Path file = folder.resolve("strings.segment");
      SegmentWriter.write(disk, file, 1, types, Batch.of(strings.build()));
      try (Segment segment = Segment.open(disk, file, 1, types)) {
        assertThat(segment.column(0).encoding()).isEqualTo(Encoding.SYMBOL_TABLE);
        assertThat(segment.column(0).sizeBytes()).isLessThan(3000 * 66);
        check(random, segment.column(0), strings.build(), "seed " + seed);
      }
    }
  }

  private static void check(
      Random random, SegmentColumn stored, ColumnVector column, String place) {
    List<Value> values = RandomColumns.values(column);
    int from = random.nextInt(values.size());
    int count = random.nextInt(values.size() - from + 1);
    int[] rows = random.ints(40, 0, values.size()).sorted().distinct().toArray();
    ColumnData data = stored.data();
    assertThat(data.encoding()).as(place).isEqualTo(stored.encoding());
    assertThat(Arrays.stream(rows).mapToObj(data::get))
        .as(place)
        .isEqualTo(Arrays.stream(rows).mapToObj(values::get).toList());
    assertThat(data.seek(new int[] {from}, 1).get(0)).as(place).isEqualTo(values.get(from));
    assertThat(RandomColumns.values(data.read(Kernels.best(), 0, values.size())))
        .as(place)
        .isEqualTo(values);
    assertThat(RandomColumns.values(data.read(Kernels.scalar(), from, count)))
        .as(place)
        .isEqualTo(values.subList(from, from + count));
    assertThat(RandomColumns.values(data.seek(rows, rows.length)))
        .as(place)
        .isEqualTo(Arrays.stream(rows).mapToObj(values::get).toList());

    Comparator<Value> order = (a, b) -> Value.compare(a, b, stored.type().collation());
    List<Value> present = values.stream().filter(value -> !value.isNull()).sorted(order).toList();
    assertThat(stored.nullCount()).as(place).isEqualTo(values.size() - present.size());
    if (stored.hasBounds() && !present.isEmpty()) {
      assertThat(order.compare(stored.min(), present.getFirst())).as(place).isZero();
      assertThat(order.compare(stored.max(), present.getLast())).as(place).isZero();
    }
  }

  @Test
  void damageAnywhereIsNamedOrHarmless() throws IOException {
    Random random = new Random(5);
    Batch rows = RandomColumns.batch(random, TYPES, 300);
    Path file = write(rows);
    byte[] whole = Files.readAllBytes(file);
    int named = 0;
    for (int round = 0; round < 300; round++) {
      byte[] damaged =
          Arrays.copyOf(
              whole, round % 5 == 0 ? 1 + random.nextInt(whole.length - 1) : whole.length);
      damaged[
              round % 2 == 0
                  ? random.nextInt(damaged.length)
                  : Math.max(0, damaged.length - round)] ^=
          (byte) (1 << random.nextInt(8));
      Files.write(file, damaged);
      try (Segment segment = Segment.open(disk, file, 7, TYPES)) {
        assertThat(RandomColumns.rows(segment.read(0, rows.size())))
            .isEqualTo(RandomColumns.rows(rows));
      } catch (SqlException e) {
        assertThat(e).hasMessageContaining(file.toString());
        named++;
      }
    }
    assertThat(named).isGreaterThan(250);
  }

  @Test
  void aFileInAnotherSegmentsPlaceIsRefused() {
    Path file = write(RandomColumns.batch(new Random(1), TYPES, 3));
    assertThatThrownBy(() -> Segment.open(disk, file, 8, TYPES))
        .hasMessageContaining("should hold segment 8 but holds 7");
  }
}
