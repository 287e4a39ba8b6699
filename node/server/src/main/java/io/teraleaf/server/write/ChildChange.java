package io.teraleaf.server.write;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.cluster.transaction.LockedRows;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.load.DerivedColumns;
import io.teraleaf.execution.load.StrictEvaluator;
import java.time.ZoneOffset;
import java.util.List;

/** One foreign key's CASCADE or SET NULL, for the children of some keys that have gone. */
final class ChildChange {
  private final Reference reference;
  private final ForeignKey.Action action;
  private final References references;
  private final Relatives relatives;
  private final StatementScope scope;
  private final WriteContext context;
  private final TableSchema child;
  private final List<Integer> columns;
  private final DerivedColumns derived;
  private final Checks checks;

  ChildChange(
      Reference reference,
      ForeignKey.Action action,
      References references,
      WriteContext context,
      StrictEvaluator.Engine engine) {
    this.reference = reference;
    this.action = action;
    this.references = references;
    this.context = context;
    relatives = references.relatives();
    scope = context.scope();
    child = scope.writing(reference.child());
    columns = child.indexesOf(reference.key().columns());
    derived = new DerivedColumns(child, engine, context.evaluation());
    checks = new Checks(child, engine, context);
  }

  /** Of keys that may be followed by their successors, the former. */
  static Batch oldKeys(Reference reference, Batch keys) {
    return new Batch(keys.columns().subList(0, reference.key().columns().size()), keys.size());
  }

  /**
   * Deletes all the children, and only then inserts their new versions, so that none is taken for
   * the child of a key that comes later.
   *
   * @param keys after an update, with their successors
   * @param changed an empty spool for the new versions
   * @param tooDeep whether any child is an error
   * @param rewritten whether the statement has given children new values of this key already
   */
  void run(RowSpool keys, RowSpool changed, boolean tooDeep, boolean rewritten) {
    int atOnce = Batch.TARGET_ROWS;
    for (Batch gone = keys.next(); gone != null; gone = keys.next()) {
      // Parents that share a key share its children too, which must change only once.
      Batch batch =
          KeyValues.only(
              gone, KeyValues.firstOfEach(oldKeys(reference, gone), child.typesOf(columns)));
      if (rewritten) {
        requireNoneReused(oldKeys(reference, batch));
      }
      for (int from = 0; from < batch.size(); ) {
        context.query().checkCancelled();
        Batch some = batch.slice(from, Math.min(atOnce, batch.size() - from));
        LockedRows found = relatives.lockChildren(reference, oldKeys(reference, some));
        if (found.rows().size() > 0) {
          if (tooDeep) {
            throw new SqlException(
                ErrorCode.CASCADE_TOO_DEEP,
                "Foreign key cascade delete/update exceeds max depth of "
                    + Cascades.MAX_DEPTH
                    + ".");
          }
          change(some, found, changed);
        }
        // Each search passes over all children of its keys, the deleted ones too.
        from += found.complete() ? some.size() : 0;
        atOnce =
            found.complete()
                ? Math.min(2 * atOnce, Batch.TARGET_ROWS)
                : Math.ceilDiv(some.size(), 4);
      }
    }
    insert(changed);
  }

  /** Where another parent has taken a key over, nothing tells whose children have it. */
  private void requireNoneReused(Batch keys) {
    int[] reused = KeyValues.where(relatives.haveParents(reference, keys), true);
    relatives.requireChildless(reference, KeyValues.only(keys, reused));
  }

  private void change(Batch keys, LockedRows found, RowSpool changed) {
    List<Integer> all = child.allColumns();
    Batch before = found.rows();
    if (action == ForeignKey.Action.CASCADE && keys.columns().size() == columns.size()) {
      references.deleting(child, all, before);
    } else {
      Batch after = withNewKeys(before, keys.gather(found.keys(), before.size()));
      checks.require(after);
      references.updating(child, before, after, false);
      changed.add(after);
    }
    scope.delete(child, found.rowIds(), all, before);
  }

  private Batch withNewKeys(Batch before, Batch keys) {
    Batch after = before;
    try {
      for (int part = 0; part < columns.size(); part++) {
        ColumnSchema column = child.columns().get(columns.get(part));
        after =
            after.with(
                columns.get(part),
                action == ForeignKey.Action.SET_NULL
                    ? ColumnVector.repeat(column.type().layout(), Value.NULL, before.size())
                    : new Assignment(column, ZoneOffset.UTC, DateOrder.NONE, 0)
                        .apply(parentType(part), keys.column(columns.size() + part)));
      }
      return derived.renew(after, derived.following(columns), new Warnings(), _ -> "a child row");
    } catch (RejectedValue _) {
      // As in InnoDB, for a key that the child cannot hold.
      throw Relatives.isReferenced(reference);
    }
  }

  private SqlType parentType(int part) {
    TableSchema parent =
        reference.parentIn(scope.databaseOf(child)).orElseThrow(() -> Catalog.changed(child));
    return parent.typesOf(parent.indexesOf(reference.key().parentColumns())).get(part);
  }

  private void insert(RowSpool changed) {
    // A duplicate among the rows that are still on their way is the statement's own.
    scope.flush();
    try {
      for (Batch rows = changed.next(); rows != null; rows = changed.next()) {
        scope.insert(child, rows);
      }
      scope.flush();
    } catch (SqlException e) {
      if (e.code() != ErrorCode.DUPLICATE_KEY) {
        throw e;
      }
      throw new SqlException(
          ErrorCode.CASCADE_MAKES_DUPLICATE,
          "Foreign key constraint '%s' would lead to a duplicate in table '%s': %s"
              .formatted(reference.key().name(), child.name(), e.getMessage()),
          e);
    }
  }
}
