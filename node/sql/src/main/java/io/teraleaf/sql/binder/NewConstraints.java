package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.describe.ConstraintText;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.TableChange;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;

/**
 * The constraints that an ALTER TABLE adds, and the queries that look for rows which break them.
 */
final class NewConstraints {
  private final BindingContext context;
  private final TableSchema table;
  private final List<CheckConstraint> checks;
  private final List<ForeignKey> keys;

  /** {@code table} is as it was before. */
  NewConstraints(
      BindingContext context,
      TableSchema table,
      List<CheckConstraint> checks,
      List<ForeignKey> keys) {
    this.context = context;
    this.table = table;
    this.checks = checks;
    this.keys = keys;
  }

  /** The value of {@code foreign_key_checks}. */
  static boolean areChecked(BindingContext context) {
    Variable flag = new Variable(Variable.Scope.SESSION, "foreign_key_checks");
    return !context.session().variable(flag).value().equals(Value.of(0));
  }

  List<ForeignKey> announcedKeys() {
    return keys.stream()
        .filter(key -> !key.parent().equals(table.name()))
        .map(ForeignKey::asValidating)
        .toList();
  }

  /** {@code copied} rows have passed the checks as they were written. */
  List<TableChange.Requirement> requirements(TableSchema result, boolean copied) {
    List<TableChange.Requirement> requirements = new ArrayList<>();
    if (!copied) {
      checks.forEach(check -> requirements.add(none(violations(result, check), check.violation())));
    }
    for (ForeignKey key : keys) {
      if (areChecked(context)) {
        requirements.add(none(orphans(result, key), ConstraintText.lacksParent(result, key)));
      }
    }
    return requirements;
  }

  private Plan violations(TableSchema result, CheckConstraint check) {
    StoredExpression condition = check.condition();
    return new Plan.Filter(
        scan(result, condition.columns()),
        new Expression.Not(
            PlanCodec.decode(condition.bound())
                .mapColumns(column -> Relation.inLocalTime(context, column))));
  }

  private Plan orphans(TableSchema result, ForeignKey key) {
    TableSchema parent =
        key.parent().equals(table.name()) || key.parent().equals(result.name())
            ? result
            : context
                .session()
                .table(table.database(), key.parent())
                .orElseThrow(() -> Constraints.missingParent(key.parent()));
    Plan children = scan(result, key.columns());
    Plan parents = scan(parent, key.parentColumns());
    int width = key.columns().size();
    List<Expression> pairs = new ArrayList<>();
    for (int part = 0; part < width; part++) {
      Expression value = new Expression.ColumnRef(part, children.types().get(part));
      SqlType type = parents.types().get(part);
      if (type.isString()) {
        // The two compare alike, though their collations may have different names.
        value = Coercions.cast(value, value.type().withCollation(type.collation()));
      }
      children = new Plan.Filter(children, new Expression.Not(new Expression.IsNull(value)));
      pairs.add(
          Coercions.compare(
              ComparisonOperator.EQUAL, value, new Expression.ColumnRef(width + part, type)));
    }
    return new Plan.Join(children, parents, pairs, JoinKind.ANTI);
  }

  private static Plan scan(TableSchema source, List<String> columns) {
    Plan all = new Plan.Scan(source, Lists.positions(source.columns().size()), List.of());
    return new Plan.Project(all, Lists.pick(Plans.columnsOf(all), source.indexesOf(columns)));
  }

  private TableChange.Requirement none(Plan rows, SqlException failure) {
    return new TableChange.Requirement(
        context.finish(new Plan.Limit(new Plan.Project(rows, List.of(Literals.of(1))), 0, 1)),
        failure.code(),
        failure.getMessage());
  }
}
