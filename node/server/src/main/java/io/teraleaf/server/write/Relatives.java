package io.teraleaf.server.write;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.cluster.transaction.LockedRows;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.describe.ConstraintText;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the parents and the children of keys among the newest rows, for one statement. */
record Relatives(StatementScope scope) {
  /** The foreign keys that refer to a table now. */
  List<Reference> referencesTo(TableSchema parent) {
    return parent.constraints().referenced().isEmpty()
        ? List.of()
        : Reference.to(parent, scope.databaseOf(parent));
  }

  /** For each key, which has no NULL, whether its parent exists. */
  boolean[] haveParents(Reference reference, Batch keys) {
    Optional<TableSchema> named = reference.parentIn(scope.databaseOf(reference.child()));
    if (named.isEmpty() || keys.size() == 0) {
      return new boolean[keys.size()];
    }
    TableSchema parent = scope.writing(named.get());
    return scope.findKeys(
        parent, reference.key().keyOf(parent).orElseThrow(() -> Catalog.changed(parent)), keys);
  }

  boolean[] haveChildren(Reference reference, Batch keys) {
    return keys.size() == 0
        ? new boolean[0]
        : scope.findKeys(reference.child(), indexOf(reference), keys);
  }

  /** Throws error 1451 if any of the keys has a child. */
  void requireChildless(Reference reference, Batch keys) {
    if (KeyValues.where(haveChildren(reference, keys), true).length > 0) {
      throw isReferenced(reference);
    }
  }

  LockedRows lockChildren(Reference reference, Batch keys) {
    return scope.lockKeys(reference.child(), indexOf(reference), keys);
  }

  private IndexSchema indexOf(Reference reference) {
    TableSchema child = scope.writing(reference.child());
    return reference.key().indexOf(child).orElseThrow(() -> Catalog.changed(child));
  }

  /** Whether a change to a table's rows may lead to others of its rows. */
  boolean isOwnAncestor(TableSchema table) {
    Set<Long> reached = new HashSet<>();
    Deque<TableSchema> unexplored = new ArrayDeque<>(List.of(table));
    while (!unexplored.isEmpty()) {
      for (Reference reference : referencesTo(unexplored.remove())) {
        if (reached.add(reference.child().id())) {
          unexplored.add(reference.child());
        }
      }
    }
    return reached.contains(table.id());
  }

  static SqlException lacksParent(Reference reference) {
    return failure(ErrorCode.NO_REFERENCED_ROW, "add or update a child", reference);
  }

  static SqlException isReferenced(Reference reference) {
    return failure(ErrorCode.ROW_IS_REFERENCED, "delete or update a parent", reference);
  }

  private static SqlException failure(ErrorCode code, String change, Reference reference) {
    return new SqlException(
        code,
        "Cannot %s row: a foreign key constraint fails (%s.%s, %s)"
            .formatted(
                change,
                SqlText.quoteName(reference.child().database()),
                SqlText.quoteName(reference.child().name()),
                ConstraintText.of(reference.key())));
  }
}
