package io.teraleaf.kernels;

/** The plain twins of {@link VectorKernels}. */
final class ScalarKernels implements Kernels {
  static final ScalarKernels INSTANCE = new ScalarKernels();

  private ScalarKernels() {}

  @Override
  public String name() {
    return "scalar";
  }

  @Override
  public int vectorBits() {
    return 0;
  }

  @Override
  public void unpack(PackedInts packed, int from, int count, int[] codes) {
    for (int i = 0; i < count; i++) {
      codes[i] = packed.get(from + i);
    }
  }

  @Override
  public int compress(int[] codes, int count, long[] selection) {
    int selected = 0;
    for (int i = 0; i < count; i++) {
      codes[selected] = codes[i];
      selected += (int) (selection[i >>> 6] >>> i) & 1;
    }
    return selected;
  }

  @Override
  public void keepRange(int[] codes, int count, int low, int high, long[] selection) {
    for (int i = 0; i < count; i++) {
      int code = codes[i];
      selection[i >>> 6] &= ~((code < low || code > high ? 1L : 0L) << i);
    }
  }

  @Override
  public void keepRange(long[] values, int count, long low, long high, long[] selection) {
    keepRange(values, 0, count, low, high, selection);
  }

  static void keepRange(long[] values, int from, int to, long low, long high, long[] selection) {
    for (int i = from; i < to; i++) {
      selection[i >>> 6] &= ~((values[i] < low || values[i] > high ? 1L : 0L) << i);
    }
  }

  @Override
  public void keepInSet(int[] codes, int count, int offset, int[] set, long[] selection) {
    for (int word = 0; word < Selections.words(count); word++) {
      long kept = 0;
      for (long bits = selection[word]; bits != 0; bits &= bits - 1) {
        int row = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        kept |= (long) BitSets.bit(set, codes[row] + offset) << row;
      }
      selection[word] = kept;
    }
  }

  @Override
  public int countRange(PackedInts packed, int from, int count, int low, int high) {
    int inside = 0;
    for (int i = 0; i < count; i++) {
      int code = packed.get(from + i);
      inside += code < low || code > high ? 0 : 1;
    }
    return inside;
  }

  @Override
  public void countByCode(PackedInts packed, int from, int count, int[] counts, int[] scratch) {
    for (int i = 0; i < count; i++) {
      counts[packed.get(from + i)]++;
    }
  }

  @Override
  public void appendDigit(int[] codes, int radix, int[] digits, int count) {
    for (int i = 0; i < count; i++) {
      codes[i] = codes[i] * radix + digits[i];
    }
  }

  @Override
  public long sum(int[] codes, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += codes[i];
    }
    return sum;
  }
}
