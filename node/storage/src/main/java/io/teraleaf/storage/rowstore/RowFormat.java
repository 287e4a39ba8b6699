package io.teraleaf.storage.rowstore;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The bytes of a table's rows.
 *
 * <pre>
 * row = a bit for each column that has a value,
 *       a cell for each plain column,
 *       a cell for each sparse column that has a value,
 *       the tails of strings
 * </pre>
 *
 * <p>The sparse columns have the first bits, in order of width. The place of a sparse cell thus
 * follows from a population count for each width, and no offset is stored.
 */
final class RowFormat {
  /**
   * @param offset of a plain cell, or of all sparse cells
   * @param earlierGroups for a sparse cell, how many groups lie before its own
   * @param earlierInGroup the bits before its own in its group; 0 for a plain cell
   */
  private record Field(
      int column,
      Cell cell,
      int bit,
      boolean sparse,
      int offset,
      int earlierGroups,
      long earlierInGroup) {}

  /** Sparse columns of one width whose bits lie in one word. */
  private record Group(int wordOffset, long bits, int width) {}

  private final Field[] byColumn;
  private final List<Field> byBit = new ArrayList<>();
  private final Group[] groups;
  private final int fixedBytes;
  private final boolean fixedWidth;
  private final List<Integer> allColumns;
  private final StoredColumns stored;

  /** A row of the values that rows have for the columns which they are too old to hold. */
  private final byte[] initialRow;

  RowFormat(TableSchema table) {
    List<Cell> cells = table.types().stream().map(Cell::of).toList();
    allColumns = IntStream.range(0, cells.size()).boxed().toList();
    Map<Boolean, List<Integer>> bySparse =
        allColumns.stream()
            .sorted(Comparator.comparingInt(column -> cells.get(column).width()))
            .collect(Collectors.partitioningBy(column -> isSparse(table, column)));
    List<Integer> plain = requireNonNull(bySparse.get(false));
    int offset = Math.ceilDiv(cells.size(), Byte.SIZE);
    fixedBytes = offset + plain.stream().mapToInt(column -> cells.get(column).width()).sum();
    List<Group> found = new ArrayList<>();
    for (int column : requireNonNull(bySparse.get(true))) {
      Cell cell = cells.get(column);
      int bit = byBit.size();
      boolean joins = bit % Long.SIZE != 0 && found.getLast().width() == cell.width();
      long earlier = joins ? found.removeLast().bits() : 0;
      byBit.add(new Field(column, cell, bit, true, fixedBytes, found.size(), earlier));
      found.add(new Group(bit / Long.SIZE * Long.BYTES, earlier | 1L << bit, cell.width()));
    }
    for (int column : plain) {
      byBit.add(new Field(column, cells.get(column), byBit.size(), false, offset, 0, 0));
      offset += cells.get(column).width();
    }
    groups = found.toArray(Group[]::new);
    byColumn = byBit.stream().sorted(Comparator.comparingInt(Field::column)).toArray(Field[]::new);
    fixedWidth = groups.length == 0 && cells.stream().noneMatch(Cell::hasTail);
    stored = table.stored();
    initialRow = stored.isAsDeclared() ? new byte[0] : encode(stored.padded(Batch.ONE_EMPTY_ROW));
  }

  private byte[] encode(Batch row) {
    int length = lengths(row)[0];
    byte[] data = new byte[length + Cell.SLACK_BYTES];
    write(row, 0, data, new int[] {0, length});
    return data;
  }

  /** Whether both give a row the same bytes. */
  boolean isLike(RowFormat other) {
    return byBit.equals(other.byBit);
  }

  private static boolean isSparse(TableSchema table, int column) {
    ColumnSchema schema = table.columns().get(column);
    return schema.nullable() && (schema.sparse() || table.options().sparse());
  }

  List<Integer> allColumns() {
    return allColumns;
  }

  /** The length of every row, or 0 if lengths vary. */
  int stride() {
    return fixedWidth ? fixedBytes : 0;
  }

  int[] lengths(Batch rows) {
    int[] lengths = new int[rows.size()];
    Arrays.fill(lengths, fixedBytes);
    for (Field field : byBit) {
      if (field.sparse() || field.cell().hasTail()) {
        ColumnVector values = rows.column(field.column());
        boolean[] nulls = values.nulls();
        int cellBytes = field.sparse() ? field.cell().width() : 0;
        for (int row = 0; row < lengths.length; row++) {
          if (nulls == null || !nulls[row]) {
            lengths[row] += cellBytes + field.cell().tailBytes(values, row);
          }
        }
      }
    }
    return lengths;
  }

  /** Writes rows into zeroes: row {@code from + i} into {@code [bounds[i], bounds[i + 1])}. */
  void write(Batch rows, int from, byte[] data, int[] bounds) {
    int count = bounds.length - 1;
    int[] free = Arrays.copyOfRange(bounds, 1, bounds.length);
    int[] sparseBytes = new int[groups.length == 0 ? 0 : count];
    for (Field field : byBit) {
      Cell cell = field.cell();
      ColumnVector values = rows.column(field.column());
      boolean[] nulls = values.nulls();
      for (int row = 0; row < count; row++) {
        if (nulls == null || !nulls[from + row]) {
          int start = bounds[row];
          int flags = start + (field.bit() >> 3);
          data[flags] = (byte) (data[flags] | 1 << (field.bit() & 7));
          int at = start + field.offset();
          if (field.sparse()) {
            at += sparseBytes[row];
            sparseBytes[row] += cell.width();
          }
          free[row] = cell.write(values, from + row, data, start, at, free[row]);
        }
      }
    }
  }

  /** Reads rows that were written in this format or another of the table's. */
  ColumnVector read(int column, RowFormat written, RowRefs rows, int from, int count) {
    return column < written.byColumn.length
        ? written.read(column, rows, from, count)
        : stored.slots().get(column).repeat(count);
  }

  private ColumnVector read(int column, RowRefs rows, int from, int count) {
    Field field = byColumn[column];
    byte[][] arrays = rows.arrays();
    int[] starts = rows.starts();
    int[] cells = new int[count];
    int signs = 0;
    for (int row = 0; row < count; row++) {
      cells[row] = locate(field, arrays[from + row], starts[from + row]);
      signs |= cells[row];
    }
    boolean[] nulls = signs < 0 ? new boolean[count] : null;
    for (int row = 0; nulls != null && row < count; row++) {
      nulls[row] = cells[row] < 0;
    }
    return field.cell().read(rows, from, count, cells, nulls);
  }

  /** Whether some columns of a row equal those of a key that has no NULL. */
  boolean matches(Page page, int slot, List<Integer> columns, Batch keys, int key) {
    RowFormat written = page.format();
    for (int part = 0; part < columns.size(); part++) {
      int column = columns.get(part);
      if (!(column < written.byColumn.length
          ? written.matches(column, page.data(), page.start(slot), keys.column(part), key)
          : matches(column, initialRow, 0, keys.column(part), key))) {
        return false;
      }
    }
    return true;
  }

  private boolean matches(int column, byte[] data, int start, ColumnVector keys, int key) {
    Field field = byColumn[column];
    int at = locate(field, data, start);
    return at >= 0 && field.cell().matches(data, start, at, keys, key);
  }

  /** Where a field's cell lies, or -1 for NULL. */
  private int locate(Field field, byte[] data, int start) {
    if ((data[start + (field.bit() >> 3)] >> (field.bit() & 7) & 1) == 0) {
      return -1;
    }
    int at = start + field.offset();
    if (field.sparse()) {
      for (int earlier = 0; earlier < field.earlierGroups(); earlier++) {
        Group group = groups[earlier];
        at +=
            group.width()
                * Long.bitCount(Cell.longAt(data, start + group.wordOffset()) & group.bits());
      }
      Group own = groups[field.earlierGroups()];
      at +=
          own.width()
              * Long.bitCount(Cell.longAt(data, start + own.wordOffset()) & field.earlierInGroup());
    }
    return at;
  }
}
