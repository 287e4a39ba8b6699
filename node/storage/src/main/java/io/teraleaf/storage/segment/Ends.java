package io.teraleaf.storage.segment;

import io.teraleaf.kernels.PackedInts;

/** Searches in the ascending ends of consecutive ranges, such as runs or pages. */
final class Ends {
  private Ends() {}

  /** The range that holds the position. */
  static int indexOf(PackedInts ends, int position) {
    int low = 0;
    int high = ends.count() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ends.get(middle) <= position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  static int startOf(PackedInts ends, int index) {
    return index == 0 ? 0 : ends.get(index - 1);
  }
}
