package io.teraleaf.core.schema;

import io.teraleaf.core.type.SqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Columns whose values, unless one is NULL, are a key of a row of the parent table. All is named
 * rather than numbered, since the parent need not exist while {@code foreign_key_checks} is off.
 *
 * @param parent a table of the same database, which may be the child itself
 * @param validating whether ALTER TABLE has yet to test the rows. Such a key holds for no row and
 *     may name columns that are still to come; it makes whoever removes a key of the parent wait
 *     while the child is frozen
 */
public record ForeignKey(
    String name,
    List<String> columns,
    String parent,
    List<String> parentColumns,
    Action onDelete,
    Action onUpdate,
    boolean validating) {
  /** What becomes of the children of a key that goes. Stored by position. */
  public enum Action {
    /** The default, which acts as RESTRICT. */
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL;

    public String sql() {
      return name().replace('_', ' ');
    }

    public boolean changesChildren() {
      return this == CASCADE || this == SET_NULL;
    }
  }

  public ForeignKey withName(String other) {
    return new ForeignKey(other, columns, parent, parentColumns, onDelete, onUpdate, validating);
  }

  public ForeignKey withColumns(List<String> others) {
    return new ForeignKey(name, others, parent, parentColumns, onDelete, onUpdate, validating);
  }

  public ForeignKey withParent(String table, List<String> itsColumns) {
    return new ForeignKey(name, columns, table, itsColumns, onDelete, onUpdate, validating);
  }

  public ForeignKey asValidating() {
    return new ForeignKey(name, columns, parent, parentColumns, onDelete, onUpdate, true);
  }

  /** Whether a value of one type finds its equal in an index or a partition of the other. */
  public static boolean canPair(SqlType child, SqlType parent) {
    if (child.collation().order() != parent.collation().order()
        || child.layout() != parent.layout()) {
      return false;
    }
    if (child.isPlainString() && parent.isPlainString()) {
      return true;
    }
    return child.kind() == parent.kind()
        && (child.isTemporal()
            || (child.scale() == parent.scale() && child.unsigned() == parent.unsigned()));
  }

  /**
   * The unique key of the parent that has just the referenced columns, in their order, or else the
   * shortest index that begins with them.
   */
  public Optional<IndexSchema> keyOf(TableSchema parentTable) {
    return parentTable.indexes().stream()
        .filter(index -> index.isUnique() && index.columns().size() == parentColumns.size())
        .filter(index -> findsBy(parentTable, index, parentColumns))
        .min(Comparator.comparing(IndexSchema::kind))
        .or(() -> shortestIndex(parentTable, parentColumns));
  }

  /** The shortest index of the child that finds the rows with a value of this key. */
  public Optional<IndexSchema> indexOf(TableSchema child) {
    return shortestIndex(child, columns);
  }

  private static Optional<IndexSchema> shortestIndex(TableSchema table, List<String> names) {
    return table.indexes().stream()
        .filter(index -> index.state() == IndexSchema.State.READY && findsBy(table, index, names))
        .min(Comparator.comparingInt(index -> index.columns().size()));
  }

  public boolean isServedBy(TableSchema child, IndexSchema index) {
    return findsBy(child, index, columns);
  }

  private static boolean findsBy(TableSchema table, IndexSchema index, List<String> names) {
    return index.findsBy(names.stream().map(name -> table.indexOf(name).orElse(-1)).toList());
  }
}
