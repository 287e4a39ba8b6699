package io.teraleaf.execution.aggregate;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.ShortStrings;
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
  /** So that one column is not compared far beyond a difference in another. */
  private static final int BLOCK_ROWS = 256;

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

  /** How many rows from {@code row} on repeat exactly the keys from {@code group} on. */
  static int countRepeated(Batch known, int group, Batch rows, int row) {
    int most = Math.min(known.size() - group, rows.size() - row);
    for (int done = 0; done < most; done += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, most - done);
      for (int column = 0; column < rows.columns().size(); column++) {
        count =
            countRepeated(
                known.column(column), group + done, rows.column(column), row + done, count);
      }
      if (count < BLOCK_ROWS) {
        return done + count;
      }
    }
    return most;
  }

  private static int countRepeated(
      ColumnVector stored, int group, ColumnVector given, int row, int most) {
    boolean hasNulls = stored.nulls() != null || given.nulls() != null;
    if (!hasNulls && stored instanceof LongVector longs) {
      long[] others = ((LongVector) given).values();
      int first = Arrays.mismatch(longs.values(), group, group + most, others, row, row + most);
      return first < 0 ? most : first;
    }
    int count = 0;
    if (!hasNulls && stored instanceof BytesVector strings) {
      BytesVector others = (BytesVector) given;
      while (count < most && haveSameBytes(strings, group + count, others, row + count)) {
        count++;
      }
      return count;
    }
    while (count < most
        && RowOrder.compare(stored, group + count, given, row + count, Collation.BINARY) == 0) {
      count++;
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
    for (int row = 0; row < groups.length; row++) {
      if (!haveSameBytes(stored, groups[row], given, row)) {
        return false;
      }
    }
    return true;
  }

  private static boolean haveSameBytes(BytesVector stored, int group, BytesVector given, int row) {
    int start = stored.starts()[group];
    int from = given.starts()[row];
    int length = given.ends()[row] - from;
    if (length != stored.ends()[group] - start) {
      return false;
    }
    return length <= ShortStrings.MAX_LENGTH
        ? ShortStrings.word(stored.data(), start, length)
            == ShortStrings.word(given.data(), from, length)
        : Arrays.equals(stored.data(), start, start + length, given.data(), from, from + length);
  }
}
