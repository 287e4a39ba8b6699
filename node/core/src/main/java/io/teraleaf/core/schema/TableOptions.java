package io.teraleaf.core.schema;

import org.jspecify.annotations.Nullable;

/**
 * How a table is stored.
 *
 * @param reference whether each leaf has all of its rows
 * @param sparse {@code COMPRESSION = SPARSE}, which makes every nullable column sparse
 * @param firstAutoIncrement the value of {@code AUTO_INCREMENT = n}
 * @param owner of a temporary table, or of one that CREATE TABLE ... SELECT is still filling
 */
public record TableOptions(
    boolean rowstore,
    boolean reference,
    boolean sparse,
    long firstAutoIncrement,
    @Nullable TableOwner owner) {
  public static final TableOptions DEFAULT = new TableOptions(false, false, false, 1);

  public TableOptions(
      boolean rowstore, boolean reference, boolean sparse, long firstAutoIncrement) {
    this(rowstore, reference, sparse, firstAutoIncrement, null);
  }

  public TableOptions withFirstAutoIncrement(long first) {
    return new TableOptions(rowstore, reference, sparse, first, owner);
  }

  public TableOptions withOwner(@Nullable TableOwner changed) {
    return new TableOptions(rowstore, reference, sparse, firstAutoIncrement, changed);
  }
}
