package io.teraleaf.execution.aggregate;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.util.Arrays;
import java.util.List;

/** Checks that rows have the keys of the groups that their hashes led to. */
final class KeyMatches {
  /** Up to this length, a plain loop is done before the library's comparison has begun. */
  private static final int SHORT_BYTES = 8;

  private KeyMatches() {}

  /** Lists the rows whose key is not their group's, and gives their number. */
  static int listOthers(Batch known, int[] groups, Batch rows, List<SqlType> types, int[] others) {
    boolean[] differs = null;
    for (int column = 0; column < types.size(); column++) {
      ColumnVector stored = known.column(column);
      ColumnVector given = rows.column(column);
      if (!areIdentical(stored, groups, given)) {
        differs = differs == null ? new boolean[groups.length] : differs;
        markOthers(stored, groups, given, types.get(column), differs);
      }
    }
    int count = 0;
    for (int row = 0; differs != null && row < groups.length; row++) {
      if (differs[row]) {
        others[count++] = row;
      }
    }
    return count;
  }

  static boolean areEqual(Batch known, int group, Batch rows, int row, List<SqlType> types) {
    for (int column = 0; column < types.size(); column++) {
      if (!areEqual(known.column(column), group, rows.column(column), row, types.get(column))) {
        return false;
      }
    }
    return true;
  }

  private static boolean areEqual(
      ColumnVector stored, int group, ColumnVector given, int row, SqlType type) {
    // Equal bytes, the usual case, are told much faster than equal weights.
    return RowOrder.compare(stored, group, given, row, Collation.BINARY) == 0
        || RowOrder.compare(stored, group, given, row, type.collation()) == 0;
  }

  /** A quick test of the usual case, which may be false of equal keys. */
  private static boolean areIdentical(ColumnVector stored, int[] groups, ColumnVector given) {
    if (stored.nulls() != null || given.nulls() != null) {
      return false;
    }
    return switch (stored) {
      case LongVector longs -> haveSameLongs(longs.values(), groups, ((LongVector) given).values());
      case BytesVector strings -> haveSameBytes(strings, groups, (BytesVector) given);
      case WideVector wide when given instanceof WideVector other ->
          wide.huge() == null
              && other.huge() == null
              && haveSameLongs(wide.low(), groups, other.low())
              && haveSameLongs(wide.high(), groups, other.high());
      default -> false;
    };
  }

  private static void markOthers(
      ColumnVector stored, int[] groups, ColumnVector given, SqlType type, boolean[] differs) {
    if (stored instanceof LongVector longs && given instanceof LongVector other) {
      for (int row = 0; row < groups.length; row++) {
        boolean isNull = other.isNull(row);
        differs[row] |=
            isNull != longs.isNull(groups[row])
                || (!isNull && longs.values()[groups[row]] != other.values()[row]);
      }
    } else {
      for (int row = 0; row < groups.length; row++) {
        differs[row] |= !areEqual(stored, groups[row], given, row, type);
      }
    }
  }

  private static boolean haveSameLongs(long[] stored, int[] groups, long[] given) {
    long difference = 0;
    for (int row = 0; row < groups.length; row++) {
      difference |= stored[groups[row]] ^ given[row];
    }
    return difference == 0;
  }

  private static boolean haveSameBytes(BytesVector stored, int[] groups, BytesVector given) {
    byte[] left = stored.data();
    byte[] right = given.data();
    for (int row = 0; row < groups.length; row++) {
      int start = stored.starts()[groups[row]];
      int from = given.starts()[row];
      int length = given.ends()[row] - from;
      if (length != stored.ends()[groups[row]] - start) {
        return false;
      }
      int difference = 0;
      if (length > SHORT_BYTES) {
        difference = Arrays.compare(left, start, start + length, right, from, from + length);
      }
      for (int at = 0; length <= SHORT_BYTES && at < length; at++) {
        difference |= left[start + at] ^ right[from + at];
      }
      if (difference != 0) {
        return false;
      }
    }
    return true;
  }
}
