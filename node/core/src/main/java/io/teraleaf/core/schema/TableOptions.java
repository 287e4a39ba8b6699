package io.teraleaf.core.schema;

import io.teraleaf.core.type.Collation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is stored.
 *
 * @param reference whether each leaf has all of its rows
 * @param sparse {@code COMPRESSION = SPARSE}, which makes every nullable column sparse
 * @param firstAutoIncrement the value of {@code AUTO_INCREMENT = n}
 * @param owner of a temporary table, or of one that CREATE TABLE ... SELECT is still filling
 * @param collation that of new columns which name none
 * @param hints MySQL's options that have no effect here, such as {@code ROW_FORMAT=DYNAMIC}; and
 *     the mark of {@link #hasIrregularDates}
 */
public record TableOptions(
    boolean rowstore,
    boolean reference,
    boolean sparse,
    long firstAutoIncrement,
    @Nullable TableOwner owner,
    Collation collation,
    List<String> hints) {
  private static final String IRREGULAR_DATES = "IRREGULAR_DATES=";

  public static final TableOptions DEFAULT = new TableOptions(false, false, false, 1);

  public TableOptions(
      boolean rowstore, boolean reference, boolean sparse, long firstAutoIncrement) {
    this(rowstore, reference, sparse, firstAutoIncrement, null, Collation.DEFAULT, List.of());
  }

  public TableOptions withFirstAutoIncrement(long first) {
    return new TableOptions(rowstore, reference, sparse, first, owner, collation, hints);
  }

  public TableOptions withSparse(boolean changed) {
    return new TableOptions(
        rowstore, reference, changed, firstAutoIncrement, owner, collation, hints);
  }

  public TableOptions withOwner(@Nullable TableOwner changed) {
    return new TableOptions(
        rowstore, reference, sparse, firstAutoIncrement, changed, collation, hints);
  }

  public TableOptions withCollation(Collation changed) {
    return new TableOptions(rowstore, reference, sparse, firstAutoIncrement, owner, changed, hints);
  }

  /** Whether rows may hold a date such as 2010-00-00. It is set before the first is written. */
  public boolean hasIrregularDates() {
    return !hints.isEmpty() && hints.contains(IRREGULAR_DATES + 1);
  }

  public TableOptions withIrregularDates(boolean may) {
    return withHints(List.of(IRREGULAR_DATES + (may ? "1" : "DEFAULT")));
  }

  public List<String> writtenHints() {
    return hints.stream().filter(hint -> !hint.startsWith(IRREGULAR_DATES)).toList();
  }

  /** Each of these replaces an earlier hint of its name, and one set to DEFAULT removes it. */
  public TableOptions withHints(List<String> given) {
    List<String> kept = new ArrayList<>(hints);
    for (String hint : given) {
      String opening = hint.substring(0, hint.indexOf('=') + 1);
      kept.removeIf(earlier -> earlier.startsWith(opening));
      if (!hint.endsWith("=DEFAULT")) {
        kept.add(hint);
      }
    }
    return new TableOptions(
        rowstore, reference, sparse, firstAutoIncrement, owner, collation, List.copyOf(kept));
  }
}
