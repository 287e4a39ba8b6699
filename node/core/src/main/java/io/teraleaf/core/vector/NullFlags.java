package io.teraleaf.core.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the vectors do alike with their NULL flags. */
final class NullFlags {
  private NullFlags() {}

  static boolean @Nullable [] gather(boolean @Nullable [] nulls, int[] rows, int count) {
    if (nulls == null) {
      return null;
    }
    boolean[] gathered = new boolean[count];
    boolean any = false;
    for (int i = 0; i < count; i++) {
      gathered[i] = nulls[rows[i]];
      any |= gathered[i];
    }
    return any ? gathered : null;
  }

  static boolean @Nullable [] slice(boolean @Nullable [] nulls, int from, int count) {
    return nulls == null ? null : Arrays.copyOfRange(nulls, from, from + count);
  }

  static long sizeBytes(boolean @Nullable [] nulls, int size) {
    return nulls == null ? 0 : size;
  }
}
