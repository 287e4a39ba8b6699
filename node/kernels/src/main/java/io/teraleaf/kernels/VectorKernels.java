package io.teraleaf.kernels;

import static io.teraleaf.kernels.NativeWords.ALL;
import static io.teraleaf.kernels.NativeWords.checkedAddress;
import static io.teraleaf.kernels.NativeWords.stripe;
import static io.teraleaf.kernels.PackedInts.LANES;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.OR;

import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The kernels on the Vector API, for vectors of 128 to 512 bits. */
final class VectorKernels implements Kernels {
  static final VectorKernels INSTANCE = new VectorKernels();

  /** The property lets tests run the widths of other CPUs. */
  private static final int BITS =
      Integer.getInteger(
          "teraleaf.vectorBits", Math.min(512, IntVector.SPECIES_PREFERRED.vectorBitSize()));

  private static final VectorSpecies<Integer> INTS =
      VectorSpecies.of(int.class, VectorShape.forBitSize(BITS));
  private static final VectorSpecies<Long> LONGS = INTS.withLanes(long.class);

  private static final int STEP = INTS.length();
  private static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;

  static final boolean IS_ACCELERATED = STEP >= 4;

  private static final IntVector ZEROS = IntVector.fromArray(INTS, new int[STEP], 0);
  private static final IntVector LANES_REVERSED =
      IntVector.broadcast(INTS, STEP - 1).sub(IntVector.zero(INTS).addIndex(1));

  /** Only 512-bit CPUs compress in one instruction; for the rest a table of shuffles is faster. */
  private static final boolean HAS_COMPRESS = STEP > 8;

  private static final int[] SELECTED_LANES = HAS_COMPRESS ? new int[0] : selectedLanes();

  /** The CPU stops prefetching at each page's end, so one stream of reads leaves memory idle. */
  private static final int STREAMS = 4;

  /** With fewer than one row in this many selected, a gather for all costs more than a loop. */
  private static final int SPARSE = 6;

  private VectorKernels() {}

  private static int[] selectedLanes() {
    int[] table = new int[STEP * (1 << STEP)];
    int[] lanes = new int[STEP];
    for (int bits = 0; bits < 1 << STEP; bits++) {
      int count = Selections.toRows(new long[] {bits}, STEP, 0, lanes);
      System.arraycopy(lanes, 0, table, bits * STEP, count);
    }
    return table;
  }

  @Override
  public String name() {
    return "simd" + BITS;
  }

  @Override
  public int vectorBits() {
    return BITS;
  }

  /** The JIT repeats a plain broadcast at every use, but keeps this one in a register. */
  private static IntVector held(int value) {
    return ZEROS.or(value);
  }

  @Override
  public void unpack(PackedInts packed, int from, int count, int[] codes) {
    int width = packed.width();
    if (width == 0) {
      Arrays.fill(codes, 0, count, 0);
      return;
    }
    long memory = checkedAddress(packed, from, from + count);
    IntVector mask = held(packed.mask());
    int bit = from / LANES * width;
    for (int first = 0; first < count; first += LANES, bit += width) {
      long head = stripe(memory, bit);
      int shift = bit & 31;
      IntVector right = held(shift);
      if (shift + width <= Integer.SIZE) {
        for (int lane = 0; lane < LANES; lane += STEP) {
          IntVector.fromMemorySegment(INTS, ALL, head + lane * 4L, ORDER)
              .lanewise(LSHR, right)
              .and(mask)
              .intoArray(codes, first + lane);
        }
      } else {
        long tail = stripe(memory, bit + width - 1);
        IntVector left = held(Integer.SIZE - shift);
        for (int lane = 0; lane < LANES; lane += STEP) {
          IntVector.fromMemorySegment(INTS, ALL, head + lane * 4L, ORDER)
              .lanewise(LSHR, right)
              .or(
                  IntVector.fromMemorySegment(INTS, ALL, tail + lane * 4L, ORDER)
                      .lanewise(LSHL, left))
              .and(mask)
              .intoArray(codes, first + lane);
        }
      }
    }
  }

  @Override
  public int compress(int[] codes, int count, long[] selection) {
    int selected = 0;
    for (int first = 0; first < count; first += LANES) {
      long word = selection[first / LANES];
      for (int lane = 0; lane < LANES; lane += STEP) {
        int bits = (int) (word >>> lane) & ((1 << STEP) - 1);
        IntVector all = IntVector.fromArray(INTS, codes, first + lane);
        if (HAS_COMPRESS) {
          all.compress(VectorMask.fromLong(INTS, bits)).intoArray(codes, selected);
        } else {
          IntVector.fromArray(INTS, SELECTED_LANES, bits * STEP)
              .selectFrom(all)
              .intoArray(codes, selected);
        }
        selected += Integer.bitCount(bits);
      }
    }
    return selected;
  }

  @Override
  public void keepRange(int[] codes, int count, int low, int high, long[] selection) {
    IntVector lows = held(low);
    IntVector highs = held(high);
    IntVector sign = held(Integer.MIN_VALUE);
    for (int first = 0; first < count; first += Integer.SIZE) {
      // A code outside the range sets a sign bit, and the sign bits of 32 codes gather by shifting.
      IntVector signs = IntVector.zero(INTS);
      for (int lane = 0; lane < Integer.SIZE; lane += STEP) {
        IntVector part = IntVector.fromArray(INTS, codes, first + lane);
        signs = signs.lanewise(LSHR, STEP).or(part.sub(lows).or(highs.sub(part)).and(sign));
      }
      long outside = Integer.toUnsignedLong(signs.lanewise(LSHR, LANES_REVERSED).reduceLanes(OR));
      selection[first >>> 6] &= ~(outside << first);
    }
  }

  @Override
  public void keepInSet(int[] codes, int count, int offset, int[] set, long[] selection) {
    if (set.length == 2) {
      keepInWord(codes, count, offset, set[0], selection);
    } else if (Selections.count(selection) * SPARSE < count) {
      ScalarKernels.INSTANCE.keepInSet(codes, count, offset, set, selection);
    } else {
      keepInWords(codes, count, offset, set, selection);
    }
  }

  private static void keepInWord(int[] codes, int count, int offset, int word, long[] selection) {
    IntVector offsets = held(offset);
    IntVector absent = held(~word);
    IntVector last = held(Integer.SIZE - 1);
    IntVector sign = held(Integer.MIN_VALUE);
    for (int first = 0; first < count; first += Integer.SIZE) {
      IntVector signs = IntVector.zero(INTS);
      for (int lane = 0; lane < Integer.SIZE; lane += STEP) {
        IntVector places = IntVector.fromArray(INTS, codes, first + lane).add(offsets);
        IntVector toTop = last.sub(places);
        signs =
            signs
                .lanewise(LSHR, STEP)
                .or(absent.lanewise(LSHL, toTop).or(toTop).or(places).and(sign));
      }
      long outside = Integer.toUnsignedLong(signs.lanewise(LSHR, LANES_REVERSED).reduceLanes(OR));
      selection[first >>> 6] &= ~(outside << first);
    }
  }

  private static void keepInWords(int[] codes, int count, int offset, int[] set, long[] selection) {
    IntVector offsets = held(offset);
    IntVector lastWord = held(set.length - 1);
    IntVector ones = held(-1);
    IntVector sign = held(Integer.MIN_VALUE);
    for (int first = 0; first < count; first += Integer.SIZE) {
      IntVector signs = IntVector.zero(INTS);
      for (int lane = 0; lane < Integer.SIZE; lane += STEP) {
        IntVector places = IntVector.fromArray(INTS, codes, first + lane).add(offsets);
        places.lanewise(LSHR, 5).min(lastWord).intoArray(codes, first + lane);
        IntVector words = IntVector.fromArray(INTS, set, 0, codes, first + lane);
        signs = signs.lanewise(LSHR, STEP).or(words.lanewise(LSHL, ones.sub(places)).and(sign));
      }
      long outside = Integer.toUnsignedLong(~signs.lanewise(LSHR, LANES_REVERSED).reduceLanes(OR));
      selection[first >>> 6] &= ~(outside << first);
    }
  }

  @Override
  public void keepRange(long[] values, int count, long low, long high, long[] selection) {
    int whole = low > high ? 0 : count & -Long.SIZE;
    // Shifting the range to start at the smallest long makes one signed comparison enough.
    long bias = Long.MIN_VALUE - low;
    long limit = high + bias;
    for (int first = 0; first < whole; first += Long.SIZE) {
      long outside = 0;
      for (int i = 0; i < Long.SIZE; i += LONGS.length()) {
        outside |=
            LongVector.fromArray(LONGS, values, first + i).add(bias).compare(GT, limit).toLong()
                << i;
      }
      selection[first >>> 6] &= ~outside;
    }
    ScalarKernels.keepRange(values, whole, count, low, high, selection);
  }

  @Override
  public int countRange(PackedInts packed, int from, int count, int low, int high) {
    int reachable = Math.min(high, packed.mask());
    if (packed.width() == 0 || low > reachable) {
      return low > reachable ? 0 : count;
    }
    int whole = count - count % (STREAMS * LANES);
    return whole
        - countOutside(packed, from, whole, low, reachable)
        + ScalarKernels.INSTANCE.countRange(packed, from + whole, count - whole, low, high);
  }

  /**
   * Walks equal parts of the codes side by side. A code's distance from {@code low}, plus the
   * slack, carries past its width if it is outside.
   */
  private static int countOutside(PackedInts packed, int from, int count, int low, int high) {
    long memory = checkedAddress(packed, from, from + count);
    int width = packed.width();
    IntVector mask = held(packed.mask());
    IntVector lows = held(low);
    IntVector slack = held(packed.mask() - (high - low));
    IntVector carryBit = held(width);
    IntVector outside = IntVector.zero(INTS);
    int streamBits = count / LANES / STREAMS * width;
    for (int slot = 0; slot < count / LANES; slot++) {
      int bit = (from / LANES + slot / STREAMS) * width + slot % STREAMS * streamBits;
      long head = stripe(memory, bit);
      int shift = bit & 31;
      IntVector right = held(shift);
      if (shift + width <= Integer.SIZE) {
        for (int lane = 0; lane < LANES; lane += STEP) {
          IntVector codes =
              IntVector.fromMemorySegment(INTS, ALL, head + lane * 4L, ORDER).lanewise(LSHR, right);
          outside = outside.add(codes.sub(lows).and(mask).add(slack).lanewise(LSHR, carryBit));
        }
      } else {
        long tail = stripe(memory, bit + width - 1);
        IntVector left = held(Integer.SIZE - shift);
        for (int lane = 0; lane < LANES; lane += STEP) {
          IntVector codes =
              IntVector.fromMemorySegment(INTS, ALL, head + lane * 4L, ORDER)
                  .lanewise(LSHR, right)
                  .or(
                      IntVector.fromMemorySegment(INTS, ALL, tail + lane * 4L, ORDER)
                          .lanewise(LSHL, left));
          outside = outside.add(codes.sub(lows).and(mask).add(slack).lanewise(LSHR, carryBit));
        }
      }
    }
    return outside.reduceLanes(ADD);
  }

  @Override
  public void countByCode(PackedInts packed, int from, int count, int[] counts, int[] scratch) {
    CodeCounts.count(this, packed, from, count, counts, scratch);
  }

  @Override
  public void appendDigit(int[] codes, int radix, int[] digits, int count) {
    IntVector radixes = held(radix);
    for (int i = 0; i < count; i += STEP) {
      IntVector.fromArray(INTS, codes, i)
          .mul(radixes)
          .add(IntVector.fromArray(INTS, digits, i))
          .intoArray(codes, i);
    }
  }

  @Override
  public long sum(int[] codes, int count) {
    long sum = 0;
    int i = 0;
    while (i + STEP <= count) {
      // Halves of 16 bits cannot overflow an int in this many additions.
      int end = Math.min(INTS.loopBound(count), i + (1 << 15));
      IntVector lows = IntVector.zero(INTS);
      IntVector highs = IntVector.zero(INTS);
      for (; i < end; i += STEP) {
        IntVector part = IntVector.fromArray(INTS, codes, i);
        lows = lows.add(part.and(0xFFFF));
        highs = highs.add(part.lanewise(LSHR, 16));
      }
      sum += lows.reduceLanes(ADD) + ((long) highs.reduceLanes(ADD) << 16);
    }
    for (; i < count; i++) {
      sum += codes[i];
    }
    return sum;
  }
}
