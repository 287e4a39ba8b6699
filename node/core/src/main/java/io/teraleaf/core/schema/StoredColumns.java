package io.teraleaf.core.schema;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a table's columns lie in its stored rows. A column keeps its slot for good, and new slots
 * come last. So rows of any age are a prefix of the newest, and none has to be rewritten.
 *
 * @param slots those of dropped columns too; empty while the rows are just as they are declared
 * @param places the slot of each column
 */
public record StoredColumns(List<Slot> slots, List<Integer> places) {
  public static final StoredColumns AS_DECLARED = new StoredColumns(List.of(), List.of());

  /**
   * One value of each stored row.
   *
   * @param type the widest that it has had
   * @param initial the value of the rows that are older than the slot
   */
  public record Slot(SqlType type, Value initial) {
    public ColumnVector repeat(int rows) {
      return ColumnVector.repeat(type.layout(), initial, rows);
    }
  }

  /** The same, with every slot spelled out. */
  public static StoredColumns of(TableSchema table) {
    return table.stored().isAsDeclared()
        ? inOrder(table.types().stream().map(type -> new Slot(type, Value.NULL)).toList())
        : table.stored();
  }

  /** For a table that has a column for each slot. */
  public static StoredColumns inOrder(List<Slot> slots) {
    return new StoredColumns(slots, Lists.positions(slots.size()));
  }

  public boolean isAsDeclared() {
    return slots.isEmpty();
  }

  /** Whether each slot holds the column of its own number. */
  public boolean isInOrder() {
    for (int column = 0; column < places.size(); column++) {
      if (places.get(column) != column) {
        return false;
      }
    }
    return places.size() == slots.size();
  }

  public int placeOf(int column) {
    return isAsDeclared() ? column : places.get(column);
  }

  public List<Integer> placesOf(List<Integer> columns) {
    return isAsDeclared() ? columns : Lists.pick(places, columns);
  }

  /** Stored rows with the slots that they are too old to have. */
  public Batch padded(Batch stored) {
    if (stored.columns().size() >= slots.size()) {
      return stored;
    }
    List<ColumnVector> columns = new ArrayList<>(stored.columns());
    while (columns.size() < slots.size()) {
      columns.add(slots.get(columns.size()).repeat(stored.size()));
    }
    return new Batch(columns, stored.size());
  }

  /** The table's rows, from stored ones of any age. */
  public Batch toDeclared(Batch stored) {
    return isAsDeclared() ? stored : padded(stored).select(places);
  }

  /** Dropped columns get NULLs. */
  public Batch toStored(Batch declared) {
    if (isInOrder()) {
      return declared;
    }
    ColumnVector[] columns = new ColumnVector[slots.size()];
    for (int column = 0; column < places.size(); column++) {
      columns[places.get(column)] = declared.column(column);
    }
    for (int slot = 0; slot < columns.length; slot++) {
      if (columns[slot] == null) {
        columns[slot] =
            ColumnVector.repeat(slots.get(slot).type().layout(), Value.NULL, declared.size());
      }
    }
    return new Batch(List.of(columns), declared.size());
  }
}
