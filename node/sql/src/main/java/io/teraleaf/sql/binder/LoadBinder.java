package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.ExpressionNode.DefaultWord;
import io.teraleaf.sql.ast.ExpressionNode.VariableValue;
import io.teraleaf.sql.ast.StatementNode.ColumnValue;
import io.teraleaf.sql.ast.StatementNode.LoadNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.LoadField;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Binds one LOAD DATA. In its SET clause, names stand for the fields of a line. */
final class LoadBinder implements Names {
  private static final SqlType TEXT =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.DEFAULT);

  private final BindingContext context;
  private final LoadNode load;
  private final TableSchema table;
  private final List<LoadField> fields = new ArrayList<>();
  private final Map<Integer, Expression> columnValues = new HashMap<>();
  private final Map<Variable, Expression> variableValues = new HashMap<>();

  LoadBinder(BindingContext context, LoadNode load) {
    this.context = context;
    this.load = load;
    table = context.targetTable(load.table());
  }

  Statement bind() {
    bindFields();
    List<ComputedColumn> computed = new ArrayList<>();
    if (!load.assignments().isEmpty()) {
      for (int column :
          InsertBinder.targets(
              table, load.assignments().stream().map(ColumnValue::column).toList())) {
        computed.add(assignment(column, load.assignments().get(computed.size()).value()));
      }
    }
    OnDuplicate onDuplicate =
        new InsertBinder(context)
            .onDuplicate(
                table,
                load.onDuplicate(),
                new UpsertNames(context, table, variableValues.keySet()));
    if (!context.subqueries().isEmpty() || !context.subqueryCalls().isEmpty()) {
      throw SqlException.notSupported("subqueries in LOAD DATA");
    }
    return new Statement.LoadData(
        table,
        load.fileName(),
        load.format(),
        List.copyOf(fields),
        List.copyOf(computed),
        onDuplicate);
  }

  private void bindFields() {
    List<ColumnName> named =
        load.fields().stream()
            .filter(ColumnName.class::isInstance)
            .map(ColumnName.class::cast)
            .toList();
    Iterator<Integer> columns = InsertBinder.targets(table, named).iterator();
    if (load.fields().isEmpty()) {
      columns.forEachRemaining(this::addColumnField);
    }
    SelectList.checkWidth(load.fields().size());
    for (ExpressionNode field : load.fields()) {
      if (field instanceof VariableValue(Variable variable)) {
        variableValues.put(variable, new ColumnRef(fields.size(), TEXT));
        fields.add(new LoadField(OptionalInt.empty(), TEXT));
      } else {
        addColumnField(columns.next());
      }
    }
  }

  private void addColumnField(int column) {
    SqlType type = table.columns().get(column).type();
    columnValues.put(column, new ColumnRef(fields.size(), type));
    fields.add(new LoadField(OptionalInt.of(column), type));
  }

  private ComputedColumn assignment(int column, ExpressionNode node) {
    if (node instanceof DefaultWord) {
      throw SqlException.notSupported("DEFAULT in LOAD DATA");
    }
    SqlType type = table.columns().get(column).type();
    Expression value = new ExpressionBinder(context, Scope.EMPTY, this).bindFor(node, type);
    if (SharedValues.occurIn(value)) {
      throw SqlException.notSupported("using one random value twice in LOAD DATA");
    }
    // Later assignments see this one.
    columnValues.put(column, context.shared(Coercions.cast(value, type)));
    return new ComputedColumn(column, value);
  }

  @Override
  public Expression column(ColumnName name) {
    Expression value = columnValues.get(InsertBinder.target(table, name));
    if (value == null) {
      throw SqlException.notSupported(
          "reading column " + name + " in LOAD DATA before it has a value");
    }
    return value;
  }

  @Override
  public Optional<Expression> variable(Variable variable) {
    return Optional.ofNullable(variableValues.get(variable));
  }
}
