package io.teraleaf.cluster.catalog;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Follows any change to a database's tables. It refuses one that leaves a foreign key without what
 * it needs on either side, and tells each parent which of its columns are referred to.
 */
final class ConstraintEdits {
  private final Database before;
  private final Database after;

  private ConstraintEdits(Database before, Database after) {
    this.before = before;
    this.after = after;
  }

  static Database follow(Database before, Database after) {
    return new ConstraintEdits(before, after).follow();
  }

  private Database follow() {
    requireDistinctNames();
    Map<Long, List<Reference>> earlier = byParent(before);
    Map<Long, List<Reference>> references = byParent(after);
    List<TableSchema> told = new ArrayList<>();
    for (TableSchema table : after.tables().values()) {
      table.constraints().foreignKeys().forEach(key -> check(new Reference(table, key)));
      List<Reference> toTable = references.getOrDefault(table.id(), List.of());
      List<String> columns =
          toTable.stream()
              .flatMap(reference -> reference.key().parentColumns().stream())
              .map(column -> table.indexOf(column).orElseThrow(() -> missingColumn(toTable, table)))
              .distinct()
              .sorted()
              .map(column -> table.columns().get(column).name())
              .toList();
      // Whoever adds a foreign key waits for the writers of its parent's earlier versions.
      if (!columns.equals(table.constraints().referenced())
          || !namesOf(earlier.getOrDefault(table.id(), List.of())).containsAll(namesOf(toTable))) {
        told.add(
            table
                .withConstraints(table.constraints().withReferenced(columns))
                .withIndexes(table.indexes()));
      }
    }
    return told.isEmpty()
        ? after
        : after.withTables(tables -> told.forEach(table -> tables.put(table.catalogName(), table)));
  }

  private static Set<List<Object>> namesOf(List<Reference> references) {
    return references.stream()
        .map(reference -> List.<Object>of(reference.child().id(), reference.key().name()))
        .collect(Collectors.toSet());
  }

  private static Map<Long, List<Reference>> byParent(Database database) {
    Map<Long, List<Reference>> references = new HashMap<>();
    for (TableSchema child : database.tables().values()) {
      for (ForeignKey key : child.constraints().foreignKeys()) {
        Reference reference = new Reference(child, key);
        reference
            .parentIn(database)
            .ifPresent(parent ->
                references.computeIfAbsent(parent.id(), _ -> new ArrayList<>()).add(reference));
      }
    }
    return references;
  }

  private void requireDistinctNames() {
    Set<String> checks = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    // The tables that are as they were come first, so that the new name is the one refused.
    for (TableSchema table :
        after.sharedTables().stream()
            .sorted(Comparator.comparing(each -> !each.equals(before.tables().get(each.name()))))
            .toList()) {
      for (CheckConstraint check : table.constraints().checks()) {
        if (!checks.add(check.name())) {
          throw Constraints.duplicateCheck(check.name());
        }
      }
      for (ForeignKey key : table.constraints().foreignKeys()) {
        if (!keys.add(key.name())) {
          throw Constraints.duplicateForeignKey(key.name());
        }
      }
    }
  }

  private void check(Reference reference) {
    TableSchema child = reference.child();
    ForeignKey key = reference.key();
    if (key.indexOf(child).isEmpty()) {
      throw neededIndex(child, key::indexOf)
          .orElseGet(() ->
              new SqlException(
                  ErrorCode.CANNOT_ADD_FOREIGN_KEY,
                  "Cannot add foreign key constraint '" + key.name() + "', which has no index"));
    }
    reference.parentIn(after).ifPresent(parent -> check(reference, parent));
  }

  private void check(Reference reference, TableSchema parent) {
    ForeignKey key = reference.key();
    List<SqlType> types = reference.child().typesOf(reference.childColumns());
    for (int part = 0; part < types.size(); part++) {
      String column = key.parentColumns().get(part);
      int index =
          parent.indexOf(column).orElseThrow(() -> missingColumn(List.of(reference), parent));
      if (!areStoredAlike(types.get(part), parent.columns().get(index).type())) {
        throw new SqlException(
            ErrorCode.INCOMPATIBLE_FOREIGN_KEY,
            "Referencing column '%s' and referenced column '%s' in foreign key constraint '%s' are incompatible."
                .formatted(key.columns().get(part), column, key.name()));
      }
    }
    if (key.keyOf(parent).isEmpty()) {
      throw neededIndex(parent, key::keyOf)
          .orElseGet(() ->
              new SqlException(
                  ErrorCode.MISSING_PARENT_KEY,
                  "Failed to add the foreign key constraint. Missing unique key for constraint '%s' in the referenced table '%s'"
                      .formatted(key.name(), parent.name())));
    }
  }

  /** A value of one then finds its equal in an index or a partition of the other. */
  private static boolean areStoredAlike(SqlType child, SqlType parent) {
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

  /** The refusal of a change that takes away the index which a table had for a foreign key. */
  private Optional<SqlException> neededIndex(
      TableSchema table, Function<TableSchema, Optional<IndexSchema>> finder) {
    return Optional.ofNullable(before.tables().get(table.name()))
        .flatMap(finder)
        .map(index ->
            new SqlException(
                ErrorCode.INDEX_IN_FOREIGN_KEY,
                "Cannot drop index '" + index.name() + "': needed in a foreign key constraint"));
  }

  private SqlException missingColumn(List<Reference> references, TableSchema parent) {
    for (Reference reference : references) {
      for (String column : reference.key().parentColumns()) {
        if (parent.indexOf(column).isPresent()) {
          continue;
        }
        TableSchema was = before.tables().get(parent.name());
        return was != null && was.indexOf(column).isPresent()
            ? new SqlException(
                ErrorCode.COLUMN_IS_REFERENCED,
                "Cannot drop column '%s': needed in a foreign key constraint '%s' of table '%s'"
                    .formatted(column, reference.key().name(), reference.child().name()))
            : new SqlException(
                ErrorCode.MISSING_PARENT_COLUMN,
                "Failed to add the foreign key constraint. Missing column '%s' for constraint '%s' in the referenced table '%s'"
                    .formatted(column, reference.key().name(), parent.name()));
      }
    }
    throw new AssertionError("no column is missing");
  }
}
