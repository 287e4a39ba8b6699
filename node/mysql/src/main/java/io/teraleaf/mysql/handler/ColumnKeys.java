package io.teraleaf.mysql.handler;

/**
 * The part that a stored column has in the keys of its table.
 *
 * @param primary it is in the primary key
 * @param unique it alone is another unique key
 * @param leading it begins a key in which its values may repeat
 */
public record ColumnKeys(boolean primary, boolean unique, boolean leading, boolean autoIncrement) {
  public static final ColumnKeys NONE = new ColumnKeys(false, false, false, false);
}
