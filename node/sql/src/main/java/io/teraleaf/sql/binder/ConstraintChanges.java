package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.ConstraintNode;
import java.util.ArrayList;
import java.util.List;

/** The checks and foreign keys that an ALTER TABLE leaves. */
final class ConstraintChanges {
  private final BindingContext context;
  private final TableSchema table;
  private final List<Alteration> actions;
  private final List<Integer> origins;
  private final List<CheckConstraint> checks;
  private final List<ForeignKey> foreignKeys;

  /** See {@link ColumnChanges#origins}. */
  ConstraintChanges(
      BindingContext context, TableSchema table, List<Alteration> actions, List<Integer> origins) {
    this.context = context;
    this.table = table;
    this.actions = actions;
    this.origins = origins;
    checks = new ArrayList<>(table.constraints().checks());
    foreignKeys = new ArrayList<>(table.constraints().readyForeignKeys());
    for (Alteration action : actions) {
      if (action instanceof Alteration.DropConstraint(ConstraintNode.Kind kind, String name)) {
        drop(kind, name);
      } else if (action instanceof Alteration.EnforceCheck enforce) {
        enforce(enforce);
      }
    }
  }

  /** The actions, with DROP KEY for each DROP CONSTRAINT that means a unique key. */
  static List<Alteration> withKeysNamed(TableSchema table, List<Alteration> actions) {
    return actions.stream()
        .map(action ->
            action instanceof Alteration.DropConstraint drop
                    && drop.kind() == ConstraintNode.Kind.ANY
                    && kindOf(table, drop.name()) == ConstraintNode.Kind.ANY
                ? new Alteration.DropKey(drop.name())
                : action)
        .toList();
  }

  /** ANY for a unique key. */
  private static ConstraintNode.Kind kindOf(TableSchema table, String name) {
    List<ConstraintNode.Kind> kinds = new ArrayList<>();
    if (table.constraints().checks().stream()
        .anyMatch(check -> check.name().equalsIgnoreCase(name))) {
      kinds.add(ConstraintNode.Kind.CHECK);
    }
    if (table.constraints().readyForeignKeys().stream()
        .anyMatch(key -> key.name().equalsIgnoreCase(name))) {
      kinds.add(ConstraintNode.Kind.FOREIGN);
    }
    if (table.indexes().stream()
        .anyMatch(key -> key.isUnique() && key.name().equalsIgnoreCase(name))) {
      kinds.add(ConstraintNode.Kind.ANY);
    }
    if (kinds.size() > 1) {
      throw new SqlException(
          ErrorCode.AMBIGUOUS_CONSTRAINT,
          "Table has multiple constraints with the name '%s'. Use a constraint specific clause."
              .formatted(name));
    }
    return kinds.stream()
        .findAny()
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.UNKNOWN_CONSTRAINT, "Constraint '" + name + "' does not exist."));
  }

  private void drop(ConstraintNode.Kind kind, String name) {
    if ((kind == ConstraintNode.Kind.ANY ? kindOf(table, name) : kind)
        == ConstraintNode.Kind.CHECK) {
      checks.remove(check(name));
    } else if (!foreignKeys.removeIf(key -> key.name().equalsIgnoreCase(name))) {
      throw new SqlException(
          ErrorCode.CANNOT_DROP_KEY, "Can't DROP '" + name + "'; check that column/key exists");
    }
  }

  private void enforce(Alteration.EnforceCheck enforce) {
    if (enforce.kind() == ConstraintNode.Kind.ANY
        && kindOf(table, enforce.name()) != ConstraintNode.Kind.CHECK) {
      throw new SqlException(
          ErrorCode.CONSTRAINT_ALWAYS_ENFORCED,
          "Altering constraint enforcement is not supported for the constraint '%s', which is no check."
              .formatted(enforce.name()));
    }
    CheckConstraint check = check(enforce.name());
    checks.set(
        checks.indexOf(check),
        new CheckConstraint(check.name(), check.condition(), enforce.enforced()));
  }

  private CheckConstraint check(String name) {
    return checks.stream()
        .filter(check -> check.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.UNKNOWN_CHECK,
                "Check constraint '" + name + "' is not found in the table."));
  }

  /** {@code altered} has its new name, columns and keys. */
  TableSchema applyTo(TableSchema altered) {
    ColumnDependents columns = new ColumnDependents(context, table, altered, origins);
    checks.removeIf(columns::goesWithItsColumn);
    columns.checkExpressions(checks);
    columns.checkChildren();
    checks.replaceAll(check ->
        new CheckConstraint(
            renamed(check.name(), Constraints.CHECK_INFIX, altered),
            check.condition(),
            check.enforced()));
    foreignKeys.replaceAll(key ->
        columns
            .carryOver(key)
            .withName(renamed(key.name(), Constraints.FOREIGN_KEY_INFIX, altered)));
    List<String> referenced =
        table.constraints().referenced().stream()
            .map(column -> columns.successor(column).map(ColumnSchema::name).orElse(column))
            .toList();
    List<ConstraintNode> added =
        actions.stream()
            .filter(Alteration.AddConstraint.class::isInstance)
            .map(action -> ((Alteration.AddConstraint) action).constraint())
            .toList();
    TableSchema result =
        new ConstraintBinder(
                context, altered.withConstraints(new Constraints(checks, foreignKeys, referenced)))
            .adding(added);
    if (!altered.database().equals(table.database())
        && !(result.constraints().foreignKeys().isEmpty() && referenced.isEmpty())) {
      throw SqlException.notSupported("moving either table of a foreign key to another database");
    }
    return result;
  }

  /** Of the table that {@link #applyTo} has given, the constraints that its rows may not meet. */
  NewConstraints added(TableSchema altered) {
    return new NewConstraints(
        context,
        table,
        altered.constraints().checks().stream()
            .filter(CheckConstraint::enforced)
            .filter(check ->
                table.constraints().checks().stream()
                    .noneMatch(old ->
                        old.enforced()
                            && checks.contains(check)
                            && old.condition().equals(check.condition())))
            .toList(),
        altered.constraints().foreignKeys().stream()
            .filter(key -> !foreignKeys.contains(key))
            .toList());
  }

  /** A name that was made of the table's follows it. */
  private String renamed(String name, String infix, TableSchema altered) {
    return Constraints.isNumbered(name, table.name() + infix)
        ? Identifiers.checkIndex(altered.name() + name.substring(table.name().length()))
        : name;
  }
}
