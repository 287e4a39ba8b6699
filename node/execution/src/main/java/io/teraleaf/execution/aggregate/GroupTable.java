package io.teraleaf.execution.aggregate;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct keys in order of first sight, as their collations see them.
 *
 * <p>A batch is looked up by hash alone and its keys are then verified column by column. The rare
 * key that meets another with its whole 64-bit hash moves on to a hash of that hash.
 */
final class GroupTable {
  static final int MAX_GROUPS = 1 << 28;

  /** Up to this length, a plain loop is done before the library's comparison has begun. */
  private static final int SHORT_BYTES = 8;

  private final List<SqlType> types;
  private final List<VectorBuilder> keys = new ArrayList<>();

  /** Pairs of a hash and its group plus one; zero marks a free pair. */
  private long[] slots = new long[2];

  private @Nullable ShortStringGroups shortStrings;

  private int size;

  GroupTable(List<SqlType> types) {
    this.types = types;
    for (SqlType type : types) {
      keys.add(new VectorBuilder(type.layout(), 32));
    }
    // Without keys there is one group, even over no rows.
    size = types.isEmpty() ? 1 : 0;
  }

  int size() {
    return size;
  }

  long retainedBytes() {
    long bytes = 8L * slots.length + (shortStrings == null ? 0 : ShortStringGroups.SIZE_BYTES);
    for (VectorBuilder key : keys) {
      bytes += key.retainedBytes();
    }
    return bytes;
  }

  Batch keys() {
    List<ColumnVector> columns = new ArrayList<>(keys.size());
    for (VectorBuilder key : keys) {
      columns.add(key.build());
    }
    return new Batch(columns, size);
  }

  /** The group of each row, new ones included. */
  int[] assign(Batch rows) {
    if (types.size() != 1
        || rows.size() < ShortStringGroups.MIN_BATCH_ROWS
        || !(rows.column(0) instanceof BytesVector strings)) {
      return assignByHash(rows);
    }
    if (shortStrings == null) {
      shortStrings = new ShortStringGroups();
    }
    return shortStrings.isUseful()
        ? shortStrings.assign(strings, this::assignByHash)
        : assignByHash(rows);
  }

  /** As {@link #assign}, and better for keys that are not likely to come again. */
  int[] assignByHash(Batch rows) {
    int[] groups = new int[rows.size()];
    if (types.isEmpty()) {
      return groups;
    }
    makeRoom(rows.size());
    long[] hashes = RowHashes.of(rows, types);
    lookUpFirstSlots(hashes, groups);
    for (int row = 0; row < groups.length; row++) {
      if (groups[row] < 0) {
        groups[row] = findOrAdd(hashes[row], rows, row);
      }
    }
    Batch known = keys();
    for (int column = 0; column < types.size(); column++) {
      if (!matches(known, groups, rows, column)) {
        separateCollisions(hashes, groups, rows);
        break;
      }
    }
    return groups;
  }

  /** Gives -1 where the first slot does not settle it. No load waits for another's cache miss. */
  private void lookUpFirstSlots(long[] hashes, int[] groups) {
    long[] table = slots;
    int mask = table.length - 2;
    for (int row = 0; row < groups.length; row++) {
      int slot = (int) hashes[row] & mask;
      long difference = table[slot] ^ hashes[row];
      groups[row] = ((int) table[slot + 1] - 1) | (int) ((difference | -difference) >> 63);
    }
  }

  private int findOrAdd(long hash, Batch rows, int row) {
    int mask = slots.length - 2;
    int slot = (int) hash & mask;
    for (; slots[slot + 1] != 0; slot = (slot + 2) & mask) {
      if (slots[slot] == hash) {
        return (int) slots[slot + 1] - 1;
      }
    }
    for (int column = 0; column < keys.size(); column++) {
      keys.get(column).append(rows.column(column), row);
    }
    slots[slot] = hash;
    slots[slot + 1] = ++size;
    return size - 1;
  }

  private boolean matches(Batch known, int[] groups, Batch rows, int column) {
    ColumnVector stored = known.column(column);
    ColumnVector given = rows.column(column);
    if (stored instanceof LongVector storedLongs
        && given instanceof LongVector longs
        && stored.nulls() == null
        && given.nulls() == null) {
      long difference = 0;
      // The hash of a single long has no collisions.
      for (int row = 0; types.size() > 1 && row < groups.length; row++) {
        difference |= storedLongs.values()[groups[row]] ^ longs.values()[row];
      }
      return difference == 0;
    }
    if (stored instanceof BytesVector storedStrings
        && given instanceof BytesVector strings
        && stored.nulls() == null
        && given.nulls() == null
        && haveSameBytes(storedStrings, groups, strings)) {
      return true;
    }
    Collation collation = types.get(column).collation();
    for (int row = 0; row < groups.length; row++) {
      // Equal bytes, the usual case, are told much faster than equal weights.
      if (RowOrder.compare(stored, groups[row], given, row, Collation.BINARY) != 0
          && RowOrder.compare(stored, groups[row], given, row, collation) != 0) {
        return false;
      }
    }
    return true;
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

  private void separateCollisions(long[] hashes, int[] groups, Batch rows) {
    RowOrder order =
        new RowOrder(
            types, IntStream.range(0, types.size()).mapToObj(SortColumn::ascending).toList());
    for (int row = 0; row < groups.length; row++) {
      for (long hash = hashes[row]; order.compare(keys(), groups[row], rows, row) != 0; ) {
        hash = Hashes.mix(hash + 1);
        groups[row] = findOrAdd(hash, rows, row);
      }
    }
  }

  private void makeRoom(int moreGroups) {
    if (size + moreGroups > MAX_GROUPS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT, "A query may have at most " + MAX_GROUPS + " groups");
    }
    int length = slots.length;
    while ((size + moreGroups) * 3L > length) {
      length *= 2;
    }
    if (length == slots.length) {
      return;
    }
    long[] old = slots;
    slots = new long[length];
    for (int pair = 0; pair < old.length; pair += 2) {
      if (old[pair + 1] != 0) {
        int slot = (int) old[pair] & (length - 2);
        while (slots[slot + 1] != 0) {
          slot = (slot + 2) & (length - 2);
        }
        slots[slot] = old[pair];
        slots[slot + 1] = old[pair + 1];
      }
    }
  }
}
