package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.ConstraintNode;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.describe.TableKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Gives a table its checks and foreign keys, and binds all that it computes. Whether a foreign key
 * fits its parent is left to the catalog, where either side may change.
 */
final class ConstraintBinder {
  private final BindingContext context;
  private final TableSchema table;
  private final StoredExpressions expressions;
  private final List<CheckConstraint> checks = new ArrayList<>();
  private final List<ForeignKey> foreignKeys = new ArrayList<>();
  private final List<IndexSchema> indexes;

  /** The table has its final columns and keys, and the constraints that it keeps. */
  ConstraintBinder(BindingContext context, TableSchema table) {
    this.context = context;
    this.table = table;
    expressions = new StoredExpressions(context, table);
    indexes = new ArrayList<>(table.indexes());
  }

  TableSchema adding(List<ConstraintNode> added) {
    for (CheckConstraint kept : table.constraints().checks()) {
      checks.add(
          new CheckConstraint(
              kept.name(),
              expressions.check(kept.name(), kept.condition().text()),
              kept.enforced()));
    }
    foreignKeys.addAll(table.constraints().foreignKeys());
    for (ConstraintNode constraint : added) {
      switch (constraint) {
        case ConstraintNode.Check check -> add(check);
        case ConstraintNode.Foreign key -> add(key);
      }
      if (Math.max(checks.size(), foreignKeys.size()) > Constraints.MAX_PER_TABLE) {
        throw new SqlException(
            ErrorCode.TOO_MANY_KEYS,
            "A table may have %s checks, and as many foreign keys"
                .formatted(Constraints.MAX_PER_TABLE));
      }
    }
    TableSchema bound =
        table
            .withColumns(
                expressions.columns(),
                table.shardKey(),
                table.sortKey(),
                IndexSchema.withoutNeedless(indexes))
            .withConstraints(table.constraints().withChecks(checks).withForeignKeys(foreignKeys));
    ConstraintRules.check(bound);
    return bound;
  }

  private void add(ConstraintNode.Check check) {
    List<String> taken = checks.stream().map(CheckConstraint::name).toList();
    String name = name(check, Constraints.CHECK_INFIX, taken);
    if (taken.stream().anyMatch(name::equalsIgnoreCase)) {
      throw Constraints.duplicateCheck(name);
    }
    StoredExpression condition = expressions.check(name, check.condition().text());
    String column = check.column();
    if (column != null && !condition.columns().stream().allMatch(column::equalsIgnoreCase)) {
      throw new SqlException(
          ErrorCode.CHECK_READS_OTHER_COLUMN,
          "Column check constraint '" + name + "' references other column.");
    }
    checks.add(new CheckConstraint(name, condition, check.enforced()));
  }

  private void add(ConstraintNode.Foreign written) {
    List<String> taken = foreignKeys.stream().map(ForeignKey::name).toList();
    String name = name(written, Constraints.FOREIGN_KEY_INFIX, taken);
    if (taken.stream().anyMatch(name::equalsIgnoreCase)) {
      throw Constraints.duplicateForeignKey(name);
    }
    String database = written.parent().database();
    if (database != null && !database.equals(table.database())) {
      if (NewConstraints.areChecked(context)) {
        throw SqlException.notSupported("foreign keys to another database");
      }
      context.warn(
          "The foreign key '%s' was left out, as its parent is in another database"
              .formatted(name));
      return;
    }
    if (table.isTemporary()) {
      throw Constraints.temporaryChild();
    }
    String parentName = Identifiers.checkTable(written.parent().name());
    Optional<TableSchema> parent =
        parentName.equals(table.name())
            ? Optional.of(table)
            : context.session().table(table.database(), parentName);
    if (parent.isEmpty() && NewConstraints.areChecked(context)) {
      throw Constraints.missingParent(parentName);
    }
    ForeignKey key =
        new ForeignKey(
            name,
            written.columns().stream().map(column -> spelledAsIn(table, column)).toList(),
            parentName,
            parentColumns(written, parent),
            written.onDelete(),
            written.onUpdate(),
            false);
    if (key.columns().size() != key.parentColumns().size()) {
      throw new SqlException(
          ErrorCode.BAD_FOREIGN_KEY,
          "Incorrect foreign key definition for '%s': Key reference and table reference don't match"
              .formatted(name));
    }
    foreignKeys.add(key);
    if (indexes.stream().noneMatch(index -> key.isServedBy(table, index))) {
      addIndex(written);
    }
  }

  private static List<String> parentColumns(
      ConstraintNode.Foreign written, Optional<TableSchema> parent) {
    if (written.parentColumns().isEmpty()) {
      TableSchema known =
          parent.orElseThrow(() -> Constraints.missingParent(written.parent().name()));
      return TableKeys.primaryColumns(known).stream()
          .map(column -> known.columns().get(column).name())
          .toList();
    }
    return written.parentColumns().stream()
        .map(Identifiers::checkColumn)
        .map(column -> parent.map(known -> spelledAsIn(known, column)).orElse(column))
        .toList();
  }

  private static String spelledAsIn(TableSchema owner, String column) {
    KeyColumns.requireDeclared(owner, column);
    OptionalInt index = owner.indexOf(column);
    return index.isPresent() ? owner.columns().get(index.getAsInt()).name() : column;
  }

  private void addIndex(ConstraintNode.Foreign written) {
    KeyNode key =
        KeyNode.of(
            KeyNode.Kind.PLAIN,
            written.name() != null ? written.name() : written.indexName(),
            written.columns().stream().map(KeyNode.Part::of).toList());
    indexes.add(new KeyBinder(context, table.withIndexes(indexes)).newIndex(key).asImplicit());
  }

  /** An unnamed constraint gets the number after the table's highest. */
  private String name(ConstraintNode constraint, String infix, List<String> taken) {
    if (constraint.name() != null) {
      return Identifiers.checkIndex(constraint.name());
    }
    String stem = table.name() + infix;
    long highest =
        taken.stream()
            .filter(name -> Constraints.isNumbered(name, stem))
            .mapToLong(name -> Long.parseLong(name.substring(stem.length())))
            .max()
            .orElse(0);
    return Identifiers.checkIndex(stem + (highest + 1));
  }

  /** What CREATE TABLE ... LIKE takes over: no foreign keys, and the checks under new names. */
  static List<ConstraintNode> copiedFrom(TableSchema model) {
    return model.constraints().checks().stream()
        .<ConstraintNode>map(check ->
            new ConstraintNode.Check(
                null, new ExpressionNode.Spelled(check.condition().text()), check.enforced(), null))
        .toList();
  }
}
