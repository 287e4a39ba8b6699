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
import java.util.stream.IntStream;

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

  /**
   * A table whose foreign keys follow their parents' new names. The names of the referenced columns
   * lie in the same order in a parent and in its altered form.
   */
  static TableSchema withRenamedParents(
      TableSchema table, List<CatalogChange.Replacement> replacements) {
    List<ForeignKey> keys =
        table.constraints().foreignKeys().stream()
            .map(key ->
                replacements.stream()
                    .filter(change -> change.table().database().equals(table.database()))
                    .filter(change -> change.table().catalogName().equals(key.parent()))
                    .map(change -> renamed(key, change, table))
                    .findAny()
                    .orElse(key))
            .toList();
    return keys.equals(table.constraints().foreignKeys())
        ? table
        : table
            .withConstraints(table.constraints().withForeignKeys(keys))
            .withIndexes(table.indexes());
  }

  private static ForeignKey renamed(
      ForeignKey key, CatalogChange.Replacement parent, TableSchema child) {
    List<String> columns = new ArrayList<>(key.parentColumns());
    // A table's keys to itself have their new columns already.
    if (!child.name().equals(parent.altered().name())) {
      List<String> old = parent.table().constraints().referenced();
      columns.replaceAll(column ->
          IntStream.range(0, old.size())
              .filter(place -> old.get(place).equalsIgnoreCase(column))
              .mapToObj(parent.altered().constraints().referenced()::get)
              .findAny()
              .orElse(column));
    }
    return key.withParent(parent.altered().name(), List.copyOf(columns));
  }

  private Database follow() {
    requireDistinctNames();
    Map<Long, List<Reference>> earlier = byParent(before);
    Map<Long, List<Reference>> references = byParent(after);
    List<TableSchema> told = new ArrayList<>();
    for (TableSchema table : after.tables().values()) {
      table.constraints().readyForeignKeys().forEach(key -> check(new Reference(table, key)));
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
          || !keysOf(earlier.getOrDefault(table.id(), List.of())).containsAll(keysOf(toTable))) {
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

  private static Set<List<Object>> keysOf(List<Reference> references) {
    return references.stream()
        .map(reference -> List.<Object>of(reference.child().id(), reference.key()))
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
        // MariaDB numbers the constraints of each table anew, and its dumps have those names.
        if (!checks.add(check.name()) && !Constraints.isNumbered(check.name(), "CONSTRAINT_")) {
          throw Constraints.duplicateCheck(check.name());
        }
      }
      for (ForeignKey key : table.constraints().readyForeignKeys()) {
        if (!keys.add(key.name()) && !Constraints.isNumbered(key.name(), "")) {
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
      if (!ForeignKey.canPair(types.get(part), parent.columns().get(index).type())) {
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
                  "Failed to add the foreign key constraint. Missing index for constraint '%s' in the referenced table '%s'"
                      .formatted(key.name(), parent.name())));
    }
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
