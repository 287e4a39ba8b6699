package io.teraleaf.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs once for each vector width that the build sets, and compares with the scalar twins. */
class KernelsTest {
  private static final int BLOCK = PackedInts.BLOCK;
  private static final int[] LENGTHS = {0, 1, 31, 63, 64, 65, 1000, BLOCK, 3 * BLOCK + 77, 70_001};

  private final Kernels fast = Kernels.best();
  private final Kernels slow = Kernels.scalar();

  static IntStream widths() {
    return IntStream.rangeClosed(0, 32);
  }

  static IntStream comparableWidths() {
    return IntStream.range(0, 32);
  }

  private static int[] randomCodes(Random random, int count, int width) {
    int largest = (int) ((1L << width) - 1);
    int[] codes = new int[count + BLOCK];
    for (int i = 0; i < count; i++) {
      codes[i] =
          switch (random.nextInt(8)) {
            case 0 -> 0;
            case 1 -> largest;
            default -> random.nextInt() & largest;
          };
    }
    return codes;
  }

  private static long[] randomSelection(Random random, int rows) {
    long[] selection = new long[Selections.words(rows) + 1];
    Selections.selectAll(selection, rows);
    for (int word = 0; word < selection.length; word++) {
      selection[word] &= random.nextInt(4) == 0 ? -random.nextInt(2) : random.nextLong();
    }
    return selection;
  }

  @Test
  void theFastKernelsAreNotTheScalarOnes() {
    assertThat(fast.name()).matches("simd(128|256|512)");
  }

  @ParameterizedTest
  @MethodSource("widths")
  void unpackingRestoresWhatWasPacked(int width) {
    Random random = new Random(width);
    for (int length : LENGTHS) {
      int[] codes = randomCodes(random, BLOCK + length, width);
      try (Arena arena = Arena.ofConfined()) {
        PackedInts packed = PackedInts.allocate(arena, codes, BLOCK + length, width);
        int[] indexes = random.ints(length, 7, 7 + BLOCK + length).toArray();
        int[] gathered = new int[length];
        packed.gather(indexes, 0, length, 7, gathered);
        assertThat(gathered)
            .isEqualTo(IntStream.of(indexes).map(index -> codes[index - 7]).toArray());
        for (Kernels kernels : List.of(fast, slow)) {
          int[] unpacked = new int[length + BLOCK];
          kernels.unpack(packed, BLOCK, length, unpacked);
          assertThat(Arrays.copyOf(unpacked, length))
              .isEqualTo(Arrays.copyOfRange(codes, BLOCK, BLOCK + length));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("comparableWidths")
  void twinsAgreeOnCodes(int width) {
    Random random = new Random(width);
    for (int length : LENGTHS) {
      int[] codes = randomCodes(random, BLOCK + length, width);
      int low = codes[random.nextInt(BLOCK)];
      int high = random.nextInt(5) == 0 ? Integer.MAX_VALUE : codes[random.nextInt(BLOCK)];
      long[] selection = randomSelection(random, length);
      try (Arena arena = Arena.ofConfined()) {
        PackedInts packed = PackedInts.allocate(arena, codes, BLOCK + length, width);
        agree(kernels -> kernels.countRange(packed, BLOCK, length, low, high));
        agree(kernels -> kernels.sum(codes, length));
        agree(kernels -> {
          long[] kept = selection.clone();
          kernels.keepRange(codes, length, low, high, kept);
          return kept;
        });
        for (int limit : new int[] {20, 5000}) {
          int[] set = BitSets.create(limit);
          random.ints(limit, 0, limit).forEach(number -> BitSets.add(set, number));
          int offset = random.nextInt(limit) - low;
          agree(kernels -> {
            long[] kept = selection.clone();
            kernels.keepInSet(codes.clone(), length, offset, set, kept);
            return kept;
          });
        }
        agree(kernels -> {
          int[] moved = codes.clone();
          int selected = kernels.compress(moved, length, selection);
          return Arrays.copyOf(moved, selected);
        });
        agree(kernels -> {
          int[] joined = codes.clone();
          kernels.appendDigit(joined, 37, codes, length);
          return Arrays.copyOf(joined, length);
        });
        if (width <= 16) {
          agree(kernels -> {
            int[] counts = new int[1 << width];
            kernels.countByCode(packed, BLOCK, length, counts, new int[BLOCK]);
            return counts;
          });
        }
      }
    }
  }

  @Test
  void codesOutsideTheirMemoryAreNeverRead() {
    int[] codes = new int[2 * BLOCK];
    PackedInts packed;
    try (Arena arena = Arena.ofConfined()) {
      packed = PackedInts.allocate(arena, codes, BLOCK, 7);
      PackedInts overstated = new PackedInts(packed.memory(), 7, 2 * BLOCK);
      assertThatThrownBy(() -> fast.unpack(overstated, 0, 2 * BLOCK, codes))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertThatThrownBy(() -> fast.unpack(packed, 0, BLOCK, codes))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void twinsAgreeOnLongRanges() {
    Random random = new Random(1);
    long[] edges = {Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, 1, 1L << 40, Long.MAX_VALUE};
    long[] values = random.ints(1000, 0, edges.length).mapToLong(i -> edges[i]).toArray();
    long[] selection = randomSelection(random, values.length);
    for (long low : edges) {
      for (long high : edges) {
        agree(kernels -> {
          long[] kept = selection.clone();
          kernels.keepRange(values, values.length, low, high, kept);
          return kept;
        });
      }
    }
  }

  @Test
  void selectionsBehaveAsBitSets() {
    Random random = new Random(2);
    for (int round = 0; round < 500; round++) {
      int rows = random.nextInt(300);
      int from = random.nextInt(rows + 1);
      int to = random.nextInt(from, rows + 1);
      long[] selection = randomSelection(random, rows);
      BitSet model = BitSet.valueOf(selection);
      assertThat(Selections.count(selection, from, to))
          .isEqualTo(model.get(from, to).cardinality());
      Selections.clear(selection, from, to);
      model.clear(from, to);
      int[] listed = new int[rows];
      assertThat(Arrays.copyOf(listed, Selections.toRows(selection, rows, 0, listed)))
          .isEqualTo(model.stream().toArray());
    }
  }

  private void agree(Function<Kernels, Object> run) {
    Object expected = run.apply(slow);
    assertThat(run.apply(fast)).isEqualTo(expected);
  }
}
