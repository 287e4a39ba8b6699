package io.teraleaf.execution.join;

import io.teraleaf.core.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a batch that have NULLs in the same test keys.
 *
 * @param nullKeys a bit for each test key
 * @param places where the rows are in the batch; null if they are all of it
 */
record NullGroup(int nullKeys, Batch rows, int @Nullable [] places) {
  /** The group without NULLs comes first, even if it has no rows. */
  static List<NullGroup> of(Batch batch, List<Integer> keys, int plainKeys) {
    byte[] patterns = null;
    for (int key = plainKeys; key < keys.size(); key++) {
      boolean[] nulls = batch.column(keys.get(key)).nulls();
      if (nulls != null) {
        patterns = patterns == null ? new byte[batch.size()] : patterns;
        for (int row = 0; row < patterns.length; row++) {
          patterns[row] |= (byte) (nulls[row] ? 1 << (key - plainKeys) : 0);
        }
      }
    }
    if (patterns == null) {
      return List.of(new NullGroup(0, batch, null));
    }
    int[] sizes = new int[1 << (keys.size() - plainKeys)];
    for (byte pattern : patterns) {
      sizes[pattern]++;
    }
    List<NullGroup> groups = new ArrayList<>();
    for (int pattern = 0; pattern < sizes.length; pattern++) {
      if (pattern == 0 || sizes[pattern] > 0) {
        int[] places = new int[sizes[pattern]];
        for (int row = 0, count = 0; count < places.length; row++) {
          places[count] = row;
          count += patterns[row] == pattern ? 1 : 0;
        }
        groups.add(new NullGroup(pattern, batch.gather(places, places.length), places));
      }
    }
    return groups;
  }
}
