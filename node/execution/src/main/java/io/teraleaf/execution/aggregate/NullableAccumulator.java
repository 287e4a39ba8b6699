package io.teraleaf.execution.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An aggregate that is NULL for a group until the group has had a value. */
abstract class NullableAccumulator implements Accumulator {
  boolean[] seen = {};

  @Override
  public void grow(int capacity) {
    seen = Arrays.copyOf(seen, capacity);
  }

  final boolean @Nullable [] nulls(int from, int count) {
    boolean[] nulls = new boolean[count];
    boolean any = false;
    for (int i = 0; i < count; i++) {
      nulls[i] = !seen[from + i];
      any |= nulls[i];
    }
    return any ? nulls : null;
  }
}
