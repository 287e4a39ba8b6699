package io.teraleaf.storage.rowstore;

import org.jspecify.annotations.Nullable;

/** The sizes of things on a heap with compressed references. */
final class Footprint {
  static final int ARRAY_HEADER_BYTES = 16;
  static final int REFERENCE_BYTES = 4;

  private Footprint() {}

  static long of(long @Nullable [] array) {
    return array == null ? 0 : ARRAY_HEADER_BYTES + (long) Long.BYTES * array.length;
  }

  static long of(int @Nullable [] array) {
    return array == null ? 0 : ARRAY_HEADER_BYTES + (long) Integer.BYTES * array.length;
  }

  static long ofReferences(int count) {
    return 2 * ARRAY_HEADER_BYTES + (long) REFERENCE_BYTES * count;
  }
}
