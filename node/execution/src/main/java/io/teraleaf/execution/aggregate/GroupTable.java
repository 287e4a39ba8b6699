package io.teraleaf.execution.aggregate;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct keys, as their collations see them, in about the order of first sight.
 *
 * <p>A batch is looked up by a 32-bit tag alone, and its keys are then verified column by column.
 * The rare key that meets another with its tag moves on to the next tag. Strings are slow to hash,
 * so they stay out of the tag while the other columns tell the groups apart, as an id does.
 */
public final class GroupTable {
  static final int MAX_GROUPS = 1 << 28;

  /** Odd, so that a key's tags never repeat. */
  private static final int TAG_STEP = 0x9E37_79B9;

  private static final int MAX_COLLISIONS_WITHOUT_STRINGS = 64;
  private static final int MIN_ROWS_WITHOUT_STRINGS = 128;

  private final List<SqlType> types;
  private final List<VectorBuilder> keys = new ArrayList<>();
  private final KnownOrder order = new KnownOrder();
  private List<Integer> hashedColumns = List.of();

  /** A tag above its group plus one; zero marks a free slot. */
  private long[] slots = new long[1];

  private @Nullable CodedKeys coded;
  private boolean mayCode = true;
  private int size;
  private long collisions;

  public GroupTable(List<SqlType> types) {
    this(types, 0);
  }

  GroupTable(List<SqlType> types, int expectedGroups) {
    this.types = types;
    for (SqlType type : types) {
      keys.add(new VectorBuilder(type.layout(), Math.max(32, expectedGroups)));
    }
    makeRoom(expectedGroups);

    // Without keys there is one group, even over no rows.
    size = types.isEmpty() ? 1 : 0;
  }

  public int size() {
    return size;
  }

  public long retainedBytes() {
    long bytes = 8L * slots.length + (coded == null ? 0 : coded.retainedBytes());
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
  public int[] assign(Batch rows) {
    int[] groups = order.assign(rows, this);
    return groups != null ? groups : assignByCode(rows);
  }

  /** As {@link #assign}, for the keys of another table, which do not come again. */
  int[] assignDistinct(Batch rows) {
    int[] groups = order.assign(rows, this);
    return groups != null ? groups : assignByHash(rows);
  }

  private int[] assignByCode(Batch rows) {
    if (!mayCode || rows.size() < CodedKeys.MIN_BATCH_ROWS) {
      return assignByHash(rows);
    }
    int before = size;
    int[] groups = coded == null ? assignByHash(rows) : coded.assign(rows, this);
    if (coded != null && !coded.isUseful(size)) {
      mayCode = false;
      coded = null;
    } else if (coded == null && 2 * (size - before) < rows.size()) {
      // Codes pay only once keys come again.
      mayCode = CodedKeys.suit(types);
      coded = mayCode ? new CodedKeys(types) : null;
    }
    return groups;
  }

  /** As {@link #assign}, and better for keys that are not likely to come again. */
  int[] assignByHash(Batch rows) {
    int[] groups = new int[rows.size()];
    if (types.isEmpty()) {
      return groups;
    }
    if (hashedColumns.isEmpty()) {
      chooseHashedColumns(rows.size() >= MIN_ROWS_WITHOUT_STRINGS);
    }
    makeRoom(rows.size());
    long[] hashes = hashesOf(rows);
    int[] listed = new int[groups.length];
    int added = findOrAdd(hashes, groups, listed, lookUpFirstSlots(hashes, groups, listed));
    for (int column = 0; added > 0 && column < keys.size(); column++) {
      keys.get(column).appendRows(rows.column(column), listed, added);
    }
    int mistaken =
        added == groups.length ? 0 : KeyMatches.listOthers(keys(), groups, rows, types, listed);
    collisions += mistaken;
    if (collisions > MAX_COLLISIONS_WITHOUT_STRINGS && hashedColumns.size() < types.size()) {
      hashAllColumns();
      return assignByHash(rows);
    }
    for (int i = 0; i < mistaken; i++) {
      groups[listed[i]] = separate((int) hashes[listed[i]], rows, listed[i]);
    }
    return groups;
  }

  private void chooseHashedColumns(boolean withoutStrings) {
    hashedColumns = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      if (!withoutStrings || !types.get(column).isString()) {
        hashedColumns.add(column);
      }
    }
    if (hashedColumns.isEmpty()) {
      chooseHashedColumns(false);
    }
  }

  /** The tag is the low half, since the high bits have chosen the rows' leaf. */
  private long[] hashesOf(Batch rows) {
    return hashedColumns.size() == types.size()
        ? RowHashes.of(rows, types)
        : RowHashes.of(rows.select(hashedColumns), hashedColumns.stream().map(types::get).toList());
  }

  private void hashAllColumns() {
    chooseHashedColumns(false);
    Arrays.fill(slots, 0);
    long[] hashes = hashesOf(keys());
    for (int group = 0; group < size; group++) {
      int tag = (int) hashes[group];
      while (slots[slotOf(tag)] != 0) {
        tag += TAG_STEP;
      }
      slots[slotOf(tag)] = entry(tag, group);
    }
  }

  /** Lists the rows that their first slot does not settle. No load waits for another's miss. */
  private int lookUpFirstSlots(long[] hashes, int[] groups, int[] unsettled) {
    long[] table = slots;
    int mask = table.length - 1;
    for (int row = 0; row < groups.length; row++) {
      int tag = (int) hashes[row];
      long entry = table[tag & mask];
      int difference = (int) (entry >>> Integer.SIZE) ^ tag;
      groups[row] = ((int) entry - 1) | ((difference | -difference) >> 31);
    }
    int count = 0;
    for (int row = 0; row < groups.length; row++) {
      unsettled[count] = row;
      count += groups[row] >>> 31;
    }
    return count;
  }

  /** Settles the listed rows, and leaves in the list those that began a group. */
  private int findOrAdd(long[] hashes, int[] groups, int[] listed, int count) {
    int before = size;
    int next = before;
    for (int i = 0; i < count; i++) {
      int row = listed[i];
      int tag = (int) hashes[row];
      int slot = slotOf(tag);
      if (slots[slot] == 0) {
        listed[next - before] = row;
        slots[slot] = entry(tag, next++);
      }
      groups[row] = (int) slots[slot] - 1;
    }
    size = next;
    return next - before;
  }

  /** The tag's slot, or the free one that it would take. */
  private int slotOf(int tag) {
    long[] table = slots;
    int mask = table.length - 1;
    int slot = tag & mask;
    while (table[slot] != 0 && (int) (table[slot] >>> Integer.SIZE) != tag) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private static long entry(int tag, int group) {
    return (long) tag << Integer.SIZE | (group + 1);
  }

  /** The group of a row whose first tag belongs to another key. */
  private int separate(int firstTag, Batch rows, int row) {
    Batch known = keys();
    for (int tag = firstTag + TAG_STEP; ; tag += TAG_STEP) {
      int slot = slotOf(tag);
      if (slots[slot] == 0) {
        for (int column = 0; column < keys.size(); column++) {
          keys.get(column).append(rows.column(column), row);
        }
        slots[slot] = entry(tag, size);
        return size++;
      }
      if (KeyMatches.areEqual(known, (int) slots[slot] - 1, rows, row, types)) {
        return (int) slots[slot] - 1;
      }
    }
  }

  private void makeRoom(int moreGroups) {
    if (size + moreGroups > MAX_GROUPS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT, "A table of groups may have at most " + MAX_GROUPS + " of them");
    }
    int length = slots.length;
    while ((size + moreGroups) * 2L > length) {
      length *= 2;
    }
    if (length == slots.length) {
      return;
    }
    long[] old = slots;
    slots = new long[length];
    for (long entry : old) {
      if (entry != 0) {
        slots[slotOf((int) (entry >>> Integer.SIZE))] = entry;
      }
    }
  }
}
