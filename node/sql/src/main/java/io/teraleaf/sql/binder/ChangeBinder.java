package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds UPDATE and DELETE. */
final class ChangeBinder {
  private final BindingContext context;

  ChangeBinder(BindingContext context) {
    this.context = context;
  }

  Statement bind(StatementNode.UpdateNode update) {
    Map<QueryNode.StoredTable, List<StatementNode.ColumnValue>> byTable = new LinkedHashMap<>();
    for (StatementNode.ColumnValue assignment : update.assignments()) {
      byTable
          .computeIfAbsent(
              ownerOf(assignment.column(), update.rows().from()), _ -> new ArrayList<>())
          .add(assignment);
    }
    TargetRows rows =
        new TargetRows(context, update.rows(), List.copyOf(byTable.keySet()), Privilege.UPDATE);
    List<Part> parts = new ArrayList<>();
    byTable.forEach((table, assignments) ->
        parts.add(updateOf(rows, rows.target(table), assignments, update.ignore())));
    return statement(rows, parts);
  }

  Statement bind(StatementNode.DeleteNode delete) {
    Set<QueryNode.StoredTable> tables = new LinkedHashSet<>();
    for (TableNode target : delete.targets()) {
      if (!tables.add(named(target, delete.rows().from()))) {
        throw new SqlException(
            ErrorCode.TABLE_GIVEN_TWICE, "Not unique table/alias: '" + target.name() + "'");
      }
    }
    TargetRows rows = new TargetRows(context, delete.rows(), List.copyOf(tables), Privilege.DELETE);
    return statement(
        rows, tables.stream().map(table -> deleteOf(rows, rows.target(table))).toList());
  }

  /** What the change of one table reads, and how it is made of a query that gives that. */
  private record Part(List<Expression> values, Function<Query, Statement.Change> change) {}

  private Part updateOf(
      TargetRows rows,
      TargetRows.Target target,
      List<StatementNode.ColumnValue> written,
      boolean ignore) {
    Scope scope = rows.scope();
    Inputs inputs = new Inputs(target, new EarlierAssignments(context));
    List<ComputedColumn> bound =
        new AssignmentBinder(context, target.table(), scope, target.firstColumn())
            .bind(written, name -> scope.resolve(name, "field list"));
    bound.forEach(assignment -> rows.noteRead(assignment.value()));
    List<ComputedColumn> assignments = bound.stream().map(inputs::assignment).toList();
    return new Part(
        rows.values(target, target.table().allColumns(), List.copyOf(inputs.others.keySet())),
        query -> new Statement.Update(target.table(), query, assignments, ignore, rows.isJoined()));
  }

  private static Part deleteOf(TargetRows rows, TargetRows.Target target) {
    TableSchema table = target.table();
    List<Integer> columns =
        table.options().reference()
            ? table.allColumns()
            : Stream.of(
                    Stream.ofNullable(table.evolution().log())
                        .flatMap(log -> log.columns().stream()),
                    table.indexes().stream()
                        .filter(index ->
                            index.kind() != IndexSchema.Kind.PLAIN && !table.isLocal(index))
                        .flatMap(index -> index.columns().stream()),
                    table.indexesOf(table.constraints().referenced()).stream())
                .flatMap(Function.identity())
                .distinct()
                .sorted()
                .toList();
    return new Part(
        rows.values(target, columns, List.of()),
        query -> new Statement.Delete(table, query, columns, rows.isJoined()));
  }

  private static Statement statement(TargetRows rows, List<Part> parts) {
    Query query = rows.query(parts.stream().flatMap(part -> part.values.stream()).toList());
    if (parts.size() == 1) {
      return parts.getFirst().change.apply(query);
    }
    List<Statement.Change> changes = new ArrayList<>();
    for (Part part : parts) {
      Plan types = new Plan.Values(part.values.stream().map(Expression::type).toList(), List.of());
      changes.add(part.change.apply(new Query(types, List.of())));
    }
    return new Statement.ChangeSeveral(query, List.copyOf(changes));
  }

  private QueryNode.StoredTable ownerOf(ColumnName column, QueryNode.From from) {
    return stored(
        from.tables()
            .filter(table -> mayHave(table, column))
            // A derived table's columns are not known yet, so it comes last.
            .min(Comparator.comparing(QueryNode.DerivedTable.class::isInstance))
            .orElseThrow(() -> Scope.unknownColumn(column.toString(), "field list")),
        "UPDATE");
  }

  private QueryNode.StoredTable named(TableNode target, QueryNode.From from) {
    return stored(
        from.tables()
            .filter(table -> goesBy(table, target.database(), target.name()))
            .findFirst()
            .orElseThrow(() ->
                new SqlException(
                    ErrorCode.UNKNOWN_TABLE_IN_SCOPE,
                    "Unknown table '" + target.name() + "' in MULTI DELETE")),
        "DELETE");
  }

  private boolean mayHave(QueryNode.From table, ColumnName column) {
    boolean hasName =
        !(table instanceof QueryNode.StoredTable stored)
            || context.tableOrView(stored.table()).indexOf(column.name()).isPresent();
    return hasName && (column.table() == null || goesBy(table, column.database(), column.table()));
  }

  private boolean goesBy(QueryNode.From table, @Nullable String database, String name) {
    return table instanceof QueryNode.StoredTable stored
        ? stored.alias().equals(name)
            && (database == null
                || database.equals(context.databaseName(stored.table().database())))
        : database == null && ((QueryNode.DerivedTable) table).alias().equals(name);
  }

  private static QueryNode.StoredTable stored(QueryNode.From table, String command) {
    if (table instanceof QueryNode.DerivedTable derived) {
      throw new SqlException(
          ErrorCode.NOT_UPDATABLE,
          "The target table %s of the %s is not updatable".formatted(derived.alias(), command));
    }
    return (QueryNode.StoredTable) table;
  }

  /**
   * Makes assignments, in their order, read the table's columns and then what the query gives
   * besides: the columns of other tables, correlated subqueries, and random values that are used
   * twice.
   */
  private static final class Inputs {
    private final int first;
    private final int width;
    private final Set<Integer> assigned = new HashSet<>();
    private final Map<Expression, Integer> others = new LinkedHashMap<>();

    private final TableSchema table;
    private final EarlierAssignments earlier;

    Inputs(TargetRows.Target target, EarlierAssignments earlier) {
      this.earlier = earlier;
      table = target.table();
      first = target.firstColumn();
      width = target.table().columns().size();
    }

    ComputedColumn assignment(ComputedColumn assignment) {
      Expression value = rewrite(assignment.value());
      assigned.add(first + assignment.column());
      earlier.add(
          first + assignment.column(),
          table.columns().get(assignment.column()).type(),
          assignment.value());
      return new ComputedColumn(assignment.column(), value);
    }

    private Expression rewrite(Expression value) {
      if (value instanceof ColumnRef(int index, SqlType type)) {
        return index >= first && index < first + width
            ? new ColumnRef(index - first, type)
            : other(value);
      }
      if (SubqueryCalls.isCall(value)) {
        return other(earlier.overOldRow(value));
      }
      if (!SharedValues.isMark(value)) {
        return value.mapChildren(this::rewrite);
      }
      if (!Collections.disjoint(value.inputColumns(), assigned)) {
        throw SqlException.notSupported(
            "using a random value twice that depends on an earlier assignment");
      }
      return other(value);
    }

    private Expression other(Expression value) {
      return new ColumnRef(width + others.computeIfAbsent(value, _ -> others.size()), value.type());
    }
  }
}
