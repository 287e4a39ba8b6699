package io.teraleaf.server.write;

import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.load.StrictEvaluator;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The checks and foreign keys of the table that a statement writes. Under IGNORE, rows that break
 * them are found before they are written. For one thread at a time.
 */
final class RowRules {
  final Checks checks;
  private final TableSchema table;
  private final References references;
  private final boolean ignoring;

  RowRules(
      TableSchema table,
      boolean ignoring,
      References references,
      StrictEvaluator.Engine engine,
      WriteContext context) {
    this.table = table;
    this.ignoring = ignoring;
    this.references = references;
    checks = new Checks(table, engine, context);
  }

  References references() {
    return references;
  }

  boolean limitsNewRows() {
    return !checks.isEmpty() || !references.keysOf(table).isEmpty();
  }

  boolean limitsChanges() {
    return !checks.isEmpty() || (ignoring && (limitsNewRows() || references.guards(table)));
  }

  void inserting(Batch rows) {
    references.inserting(table, rows, ignoring);
  }

  void updating(Batch before, Batch after) {
    references.updating(table, before, after, ignoring);
  }

  /** The rows that break a check, which is an error without IGNORE. */
  Faults violations(Batch rows) {
    Faults faults = new Faults(rows.size());
    checks.test(rows, faults);
    if (!ignoring) {
      faults.throwFirst();
    }
    return faults;
  }

  /** Under IGNORE, the new rows that lack a parent; otherwise the statement's end finds them. */
  Faults orphans(Batch rows) {
    Faults faults = new Faults(rows.size());
    if (ignoring) {
      findOrphans(null, rows, faults);
    }
    return faults;
  }

  /** As the two above, for changed rows; under IGNORE also those that a child holds back. */
  Faults faultsOf(Batch before, Batch after) {
    Faults faults = violations(after);
    if (ignoring) {
      findOrphans(before, after, faults);
      if (references.guards(table)) {
        findRestricted(before, after, faults);
      }
    }
    return faults;
  }

  private void findOrphans(@Nullable Batch before, Batch after, Faults faults) {
    for (ForeignKey key : references.keysOf(table)) {
      Reference reference = new Reference(table, key);
      Batch keys = after.select(reference.childColumns());
      IntStream candidates =
          before == null
              ? IntStream.range(0, keys.size())
              : Arrays.stream(KeyValues.changed(before.select(reference.childColumns()), keys));
      if (reference.isToItself()) {
        List<Integer> own = table.indexesOf(key.parentColumns());
        List<SqlType> types = table.typesOf(own);
        Batch ownKeys = after.select(own);
        candidates =
            candidates.filter(row ->
                !KeyValues.areEqual(keys, row, ownKeys, row, part -> types.get(part).collation()));
      }
      int[] rows = KeyValues.present(keys, candidates);
      boolean[] found = references.relatives().haveParents(reference, KeyValues.only(keys, rows));
      mark(rows, KeyValues.where(found, false), () -> Relatives.lacksParent(reference), faults);
    }
  }

  private void findRestricted(Batch before, Batch after, Faults faults) {
    for (Reference reference : references.relatives().referencesTo(table)) {
      if (reference.key().onUpdate().changesChildren() && !reference.isToItself()) {
        continue;
      }
      List<Integer> columns = table.indexesOf(reference.key().parentColumns());
      Batch keys = before.select(columns);
      int[] rows = KeyValues.changed(keys, after.select(columns));
      boolean[] found = references.relatives().haveChildren(reference, KeyValues.only(keys, rows));
      mark(rows, KeyValues.where(found, true), () -> Relatives.isReferenced(reference), faults);
    }
  }

  private static void mark(int[] rows, int[] bad, Supplier<SqlException> cause, Faults faults) {
    if (bad.length > 0) {
      SqlException fault = cause.get();
      Arrays.stream(bad).forEach(index -> faults.add(rows[index], fault));
    }
  }
}
