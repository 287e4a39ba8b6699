package io.teraleaf.execution.join;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.plan.Plan;
import java.util.List;

/** Turns the keys of a row into one number, which equal keys share. */
sealed interface KeyCodes permits KeyCodes.Hashed, PackedKeys {
  /** The code of keys that equal no build row's. No other is negative. */
  long NO_MATCH = -1;

  /** Puts the codes of a range of rows at the start of an array. */
  void encode(Batch keys, int from, int count, long[] codes);

  static void markNulls(ColumnVector key, int from, int count, long[] codes) {
    boolean[] nulls = key.nulls();
    for (int row = 0; nulls != null && row < count; row++) {
      codes[row] = nulls[from + row] ? NO_MATCH : codes[row];
    }
  }

  /** Hashes of so many bits, which different keys may share too. */
  record Hashed(List<Plan.JoinKey> definitions, List<SqlType> types, int bits) implements KeyCodes {
    Hashed(List<Plan.JoinKey> definitions, int bits) {
      this(definitions, definitions.stream().map(key -> key.build().type()).toList(), bits);
    }

    @Override
    public void encode(Batch keys, int from, int count, long[] codes) {
      long[] hashes = RowHashes.of(keys.slice(from, count), types);
      for (int row = 0; row < count; row++) {
        codes[row] = hashes[row] & ((1L << bits) - 1);
      }
      for (int key = 0; key < types.size(); key++) {
        if (!definitions.get(key).nullSafe()) {
          markNulls(keys.column(key), from, count, codes);
        }
      }
    }

    boolean areEqual(Batch left, int leftRow, Batch right, int rightRow) {
      for (int key = 0; key < types.size(); key++) {
        ColumnVector one = left.column(key);
        ColumnVector other = right.column(key);
        Collation collation = types.get(key).collation();
        // Equal strings mostly have equal bytes, which are much quicker to compare than weights.
        if (RowOrder.compare(one, leftRow, other, rightRow, Collation.BINARY) != 0
            && (collation.isExact()
                || RowOrder.compare(one, leftRow, other, rightRow, collation) != 0)) {
          return false;
        }
      }
      return true;
    }
  }
}
