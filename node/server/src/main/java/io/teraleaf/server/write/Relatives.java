package io.teraleaf.server.write;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.cluster.transaction.LockedRows;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.describe.ConstraintText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the parents and the children of keys among the newest rows, for one statement. */
record Relatives(StatementScope scope) {
  /** The foreign keys that refer to a table now, and hold. */
  List<Reference> referencesTo(TableSchema parent) {
    return parent.constraints().referenced().isEmpty()
        ? List.of()
        : ready(Reference.to(parent, scope.databaseOf(parent)));
  }

  /**
   * As {@link #referencesTo}, once keys have been removed. An ALTER TABLE that is adding a foreign
   * key then either waits for this transaction, or makes the statement start over.
   */
  List<Reference> referencesToRemoved(TableSchema parent) {
    List<Reference> all = Reference.to(parent, scope.databaseOf(parent));
    for (Reference reference : all) {
      if (reference.key().validating()) {
        var _ = scope.writing(reference.child());
      }
    }
    return ready(all);
  }

  private static List<Reference> ready(List<Reference> references) {
    return references.stream().filter(reference -> !reference.key().validating()).toList();
  }

  /** For each key, which has no NULL, whether its parent exists. */
  boolean[] haveParents(Reference reference, Batch keys) {
    if (keys.size() == 0) {
      return new boolean[0];
    }
    Database database = scope.databaseOf(reference.child());
    Reference newest = reference.in(database);
    Optional<TableSchema> named = newest.parentIn(database);
    if (named.isEmpty()) {
      return new boolean[keys.size()];
    }
    TableSchema parent = scope.writing(named.get());
    return scope.findKeys(
        parent, newest.key().keyOf(parent).orElseThrow(() -> Catalog.changed(parent)), keys);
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
    return ConstraintText.lacksParent(reference.child(), reference.key());
  }

  static SqlException isReferenced(Reference reference) {
    return ConstraintText.isReferenced(reference.child(), reference.key());
  }
}
