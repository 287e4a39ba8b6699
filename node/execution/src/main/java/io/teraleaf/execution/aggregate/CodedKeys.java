package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the groups of keys by a joint code of their columns, in front of a table that hashes
 * them. Dense codes index an array. Sparse ones are numbered by a table of their own, which is
 * still much faster than hashing strings.
 */
final class CodedKeys {
  /** Fewer rows do not repay the arrays. */
  static final int MIN_BATCH_ROWS = 256;

  private static final int MAX_BITS = 60;
  private static final int MAX_DENSE_BITS = 22;
  private static final int CHEAP_CELLS = 1 << 13;
  private static final int MAX_CELLS_PER_GROUP = 16;
  private static final int TRIAL_ROWS = 1 << 16;

  /** Integers first, since they show at little cost that the keys are too wide. */
  private final List<Integer> columns;

  private final List<KeyDigit> digits = new ArrayList<>();
  private final boolean hasStrings;
  private @Nullable GroupTable sparse;

  /** A group plus one, or zero if it is not known. The first is for keys without a code. */
  private int[] cells = {};

  private long[] joint = {};
  private int[] missed = {};
  private boolean tooWide;
  private long rowsSeen;
  private long rowsMissed;

  CodedKeys(List<SqlType> types) {
    columns =
        IntStream.range(0, types.size())
            .boxed()
            .sorted(Comparator.comparing(column -> types.get(column).layout() == Layout.BYTES))
            .toList();
    for (SqlType type : types) {
      digits.add(type.layout() == Layout.BYTES ? new StringDigit() : new RangeDigit());
    }
    hasStrings = digits.stream().anyMatch(StringDigit.class::isInstance);
  }

  static boolean suit(List<SqlType> types) {
    return !types.isEmpty() && types.stream().noneMatch(type -> type.layout() == Layout.DOUBLE);
  }

  /** False once the keys have proved too wide, too long or too many. */
  boolean isUseful(int groups) {
    return !tooWide && rowsMissed < rowsSeen / 2 + TRIAL_ROWS + groups / 2;
  }

  long retainedBytes() {
    long bytes =
        4L * cells.length + 12L * joint.length + (sparse == null ? 0 : sparse.retainedBytes());
    for (KeyDigit digit : digits) {
      bytes += digit.retainedBytes();
    }
    return bytes;
  }

  /** The group of each row. The table is asked for those that are not remembered. */
  int[] assign(Batch keys, GroupTable table) {
    int rows = keys.size();
    rowsSeen += rows;
    if (!admit(keys, table.size())) {
      rowsMissed += rows;
      return table.assignByHash(keys);
    }
    findCells(keys);
    int[] groups = new int[rows];
    int count = lookUp(groups);
    rowsMissed += count;
    if (count > 0) {
      int[] found = table.assignByHash(count == rows ? keys : keys.gather(missed, count));
      for (int i = 0; i < count; i++) {
        groups[missed[i]] = found[i];
        cells[(int) joint[missed[i]] + 1] = found[i] + 1;
      }
      cells[0] = 0;
    }
    return groups;
  }

  /** False if these keys are better hashed. */
  private boolean admit(Batch keys, int groups) {
    int bits = 0;
    for (int column : columns) {
      KeyDigit digit = digits.get(column);
      if (!digit.admit(keys.column(column))) {
        cells = new int[0];
        sparse = null;
      }
      bits += digit.bits();
      tooWide = bits > (hasStrings ? MAX_BITS : MAX_DENSE_BITS);
      if (tooWide) {
        return false;
      }
    }
    boolean isDense =
        bits <= MAX_DENSE_BITS
            && 1 << bits <= Math.max(CHEAP_CELLS, (long) MAX_CELLS_PER_GROUP * groups);
    if (isDense && (cells.length == 0 || sparse != null)) {
      cells = new int[(1 << bits) + 1];
      sparse = null;
    } else if (cells.length == 0 && hasStrings) {
      cells = new int[1];
      sparse = new GroupTable(List.of(SqlType.BIGINT));
    }
    return cells.length > 0;
  }

  /** Leaves in {@link #joint} each row's cell less one. */
  private void findCells(Batch keys) {
    int rows = keys.size();
    if (joint.length < rows) {
      joint = new long[rows];
      missed = new int[rows];
    }
    Arrays.fill(joint, 0, rows, 0);
    for (int column : columns) {
      digits.get(column).appendTo(joint, keys.column(column));
    }
    for (int row = 0; hasStrings && row < rows; row++) {
      joint[row] |= joint[row] >> 63;
    }
    if (sparse != null) {
      int[] numbers = sparse.assignByHash(Batch.of(new LongVector(joint, null, rows)));
      for (int row = 0; row < rows; row++) {
        joint[row] = numbers[row] | joint[row] >> 63;
      }
      cells = cells.length > sparse.size() ? cells : Arrays.copyOf(cells, 2 * sparse.size() + 1);
    }
  }

  /** Lists the rows whose group is not known, and gives their number. */
  private int lookUp(int[] groups) {
    long[] places = joint;
    int[] known = cells;
    int signs = 0;
    for (int row = 0; row < groups.length; row++) {
      groups[row] = known[(int) places[row] + 1] - 1;
      signs |= groups[row];
    }
    int count = 0;
    for (int row = 0; signs < 0 && row < groups.length; row++) {
      missed[count] = row;
      count += groups[row] >>> 31;
    }
    return count;
  }
}
