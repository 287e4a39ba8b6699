package io.teraleaf.core.schema;

/**
 * How a table is stored.
 *
 * @param reference whether each leaf has all of its rows
 * @param sparse {@code COMPRESSION = SPARSE}, which makes every nullable column sparse
 * @param firstAutoIncrement the value of {@code AUTO_INCREMENT = n}
 */
public record TableOptions(
    boolean rowstore, boolean reference, boolean sparse, long firstAutoIncrement) {
  public static final TableOptions DEFAULT = new TableOptions(false, false, false, 1);

  public TableOptions withFirstAutoIncrement(long first) {
    return new TableOptions(rowstore, reference, sparse, first);
  }
}
