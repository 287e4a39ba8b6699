package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.ExpressionNode.DefaultWord;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.InsertQuery;
import io.teraleaf.sql.ast.StatementNode.InsertRows;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.values.CellsBuilder;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds INSERT and REPLACE. */
final class InsertBinder {
  private final BindingContext context;

  InsertBinder(BindingContext context) {
    this.context = context;
  }

  Statement bind(InsertQuery insert) {
    TableSchema table = context.targetTable(insert.table());
    List<Integer> columns = targets(table, insert.columns());
    refuseGenerated(table, columns);
    QueryExpression query =
        insert.query() instanceof QueryExpression.With with ? with.body() : insert.query();
    // Only the tables of a single SELECT can be named in ON DUPLICATE KEY UPDATE.
    Relation from =
        query instanceof QueryNode select
            ? new FromBinder(context, null, true, select).bind()
            : null;
    QueryBinder.Bound source =
        from == null
            ? new QueryBinder(context).bind(query)
            : new QueryBinder(context).bind((QueryNode) query, from);
    if (source.columns().size() != columns.size()) {
      throw CellsBuilder.wrongValueCount(0);
    }
    UpsertNames names = new UpsertNames(context, table);
    OnDuplicate onDuplicate =
        onDuplicate(
            table,
            insert.onDuplicate(),
            from == null ? names : names.withQuery((QueryNode) query, from.scope(), columns));
    return new Statement.Insert(
        table, columns, new InsertSource.FromQuery(context.finish(source.plan())), onDuplicate);
  }

  static void refuseGenerated(TableSchema table, List<Integer> filled) {
    for (int column : filled) {
      if (table.columns().get(column).isGenerated()) {
        throw table.columns().get(column).refusalOfValue(table);
      }
    }
  }

  Statement bind(InsertRows insert) {
    TableSchema table = context.targetTable(insert.table());
    boolean allDefaults = insert.columns().isEmpty() && insert.rows().getFirst().isEmpty();
    List<Integer> columns = allDefaults ? List.of() : targets(table, insert.columns());
    List<CellsBuilder> cells = Stream.generate(CellsBuilder::new).limit(columns.size()).toList();
    for (int row = 0; row < insert.rows().size(); row++) {
      List<ExpressionNode> values = insert.rows().get(row);
      if (values.size() != columns.size()) {
        throw CellsBuilder.wrongValueCount(row);
      }
      for (int column = 0; column < columns.size(); column++) {
        if (values.get(column) instanceof DefaultWord) {
          cells.get(column).addDefault(row);
        } else {
          SqlType target = table.columns().get(columns.get(column)).type();
          cells.get(column).add(row, cell(values.get(column), table, target));
        }
      }
    }
    UpsertNames names = new UpsertNames(context, table);
    OnDuplicate onDuplicate =
        onDuplicate(
            table,
            insert.onDuplicate(),
            insert.alias() == null ? names : names.withAlias(insert.alias(), columns));
    return new Statement.Insert(
        table,
        columns,
        new InsertSource.Rows(
            insert.rows().size(),
            cells.stream().map(CellsBuilder::build).toList(),
            context.subqueries()),
        onDuplicate);
  }

  OnDuplicate onDuplicate(TableSchema table, StatementNode.DuplicateRule rule, UpsertNames names) {
    if (rule.assignments().isEmpty()) {
      return rule.keyword();
    }
    List<ComputedColumn> assignments =
        new AssignmentBinder(context, table, names.existing(), 0).bind(rule.assignments(), names);
    if (assignments.stream().map(ComputedColumn::value).anyMatch(SharedValues::occurIn)) {
      throw SqlException.notSupported("using one random value twice in ON DUPLICATE KEY UPDATE");
    }
    if (assignments.stream().map(ComputedColumn::value).anyMatch(SubqueryCalls::occurIn)) {
      throw SqlException.notSupported(
          "a subquery that depends on the row in ON DUPLICATE KEY UPDATE");
    }
    if (assignments.stream()
        .flatMap(assignment -> assignment.value().inputColumns().stream())
        .anyMatch(column -> column < table.columns().size())) {
      context
          .permissions()
          .onTable(new TableNode(table.database(), table.name()), Privilege.SELECT);
    }
    return new OnDuplicate.Update(assignments, rule.keyword() instanceof OnDuplicate.Ignore);
  }

  Expression cell(ExpressionNode value, TableSchema table, SqlType target) {
    Names noColumns =
        new Names() {
          @Override
          public Expression column(ColumnName name) {
            throw table.indexOf(name.name()).isPresent()
                ? SqlException.notSupported("columns in VALUES")
                : Scope.unknownColumn(name.toString(), "field list");
          }

          @Override
          public Optional<Expression> defaultOf(ColumnName name) {
            return Optional.of(
                ColumnDefaults.ofFunction(context, table.columns().get(target(table, name))));
          }
        };
    return selfContained(
        new ExpressionBinder(context, Scope.EMPTY, noColumns)
            .withLiteralsAsParameters(true)
            .bindFor(value, target));
  }

  /** A cell has no input to hold its shared values, but a subquery does. */
  private Expression selfContained(Expression cell) {
    if (!SharedValues.occurIn(cell) && !SubqueryCalls.occurIn(cell)) {
      return cell;
    }
    Plan plan = SharedValues.extractFrom(new Plan.Project(Plans.ONE_ROW, List.of(cell)));
    return new Expression.ScalarSubquery(context.addSubquery(plan), cell.type());
  }

  /** The columns named, or else the visible ones. */
  static List<Integer> targets(TableSchema table, List<ColumnName> names) {
    if (names.isEmpty()) {
      return IntStream.range(0, table.columns().size())
          .filter(column -> table.columns().get(column).isVisible())
          .boxed()
          .toList();
    }
    Set<Integer> columns = new LinkedHashSet<>();
    for (ColumnName name : names) {
      if (!columns.add(target(table, name))) {
        throw new SqlException(
            ErrorCode.COLUMN_GIVEN_TWICE, "Column '" + name.name() + "' specified twice");
      }
    }
    return List.copyOf(columns);
  }

  static int target(TableSchema table, ColumnName name) {
    boolean ofTable =
        (name.table() == null || name.table().equals(table.name()))
            && (name.database() == null || name.database().equals(table.database()));
    return (ofTable ? table.indexOf(name.name()) : OptionalInt.empty())
        .stream()
            .filter(column -> table.columns().get(column).isDeclared())
            .findAny()
            .orElseThrow(() -> Scope.unknownColumn(name.toString(), "field list"));
  }
}
