package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.plan.PlanCodec;
import java.util.ArrayList;
import java.util.List;

/**
 * Binds the expressions that one table keeps: checks, defaults and generated columns. They are
 * bound from their text, once all columns are known, and again whenever those change.
 */
final class StoredExpressions {
  /** Where an expression stands, which decides what it may use and how it is refused. */
  private enum Place {
    CHECK("An expression of a check constraint"),
    DEFAULT("Default value expression of column"),
    GENERATED("Expression of generated column");

    final String subject;

    Place(String subject) {
      this.subject = subject;
    }

    ErrorCode choose(ErrorCode ofCheck, ErrorCode ofDefault, ErrorCode ofGenerated) {
      return this == CHECK ? ofCheck : this == DEFAULT ? ofDefault : ofGenerated;
    }
  }

  private final BindingContext context;
  private final TableSchema table;

  StoredExpressions(BindingContext context, TableSchema table) {
    this.context = context;
    this.table = table;
  }

  /** Stands in until the table's other columns are known. */
  static StoredExpression unbound(ExpressionNode.Spelled value) {
    return new StoredExpression(value.text(), List.of(), new Value.OfBytes(new byte[0]));
  }

  /** The table's columns, with their defaults and generated values bound. */
  List<ColumnSchema> columns() {
    return table.columns().stream().map(column -> column.withDefault(valueOf(column))).toList();
  }

  private ColumnDefault valueOf(ColumnSchema column) {
    return switch (column.defaultValue()) {
      case ColumnDefault.Computed(StoredExpression value) ->
          new ColumnDefault.Computed(new Binding(Place.DEFAULT, column.name()).bind(value.text()));
      case ColumnDefault.Generated(StoredExpression value, boolean stored) ->
          new ColumnDefault.Generated(
              new Binding(Place.GENERATED, column.name()).bind(value.text()), stored);
      case ColumnDefault other -> other;
    };
  }

  /** The type of an expression in a key. */
  SqlType typeOf(String text) {
    return new ExpressionBinder(
            context,
            Scope.EMPTY,
            name -> {
              int column = InsertBinder.target(table, name);
              return new Expression.ColumnRef(column, table.columns().get(column).type());
            })
        .bind(StatementParser.parseStored(new ExpressionNode.Spelled(text)))
        .type();
  }

  StoredExpression check(String name, String text) {
    return new Binding(Place.CHECK, name).bind(text);
  }

  private final class Binding implements Names {
    private final Place place;
    private final String owner;
    private final List<String> read = new ArrayList<>();

    Binding(Place place, String owner) {
      this.place = place;
      this.owner = owner;
    }

    /** The text that is kept is what is bound, so that binding it again changes nothing. */
    StoredExpression bind(String text) {
      ExpressionNode.Spelled written = new ExpressionNode.Spelled(text);
      var _ = bind(written);
      String spelled = StatementParser.respell(written);
      if (spelled.length() > StoredExpression.MAX_TEXT_LENGTH) {
        throw refusal(
            ErrorCode.DEFINITION_TOO_LONG,
            "has more than " + StoredExpression.MAX_TEXT_LENGTH + " characters");
      }
      read.clear();
      Expression bound = bind(new ExpressionNode.Spelled(spelled));
      return new StoredExpression(spelled, List.copyOf(read), PlanCodec.encode(bound));
    }

    private Expression bind(ExpressionNode.Spelled written) {
      ExpressionBinder binder = new ExpressionBinder(context, Scope.EMPTY, this);
      ExpressionNode node = StatementParser.parseStored(written);
      Expression bound =
          place == Place.CHECK
              ? binder.bindCondition(node)
              : binder.bindFor(node, table.columns().get(position()).type());
      bound.descendants().forEach(this::requireAllowed);
      return bound;
    }

    private int position() {
      return table.indexOf(owner).orElseThrow();
    }

    @Override
    public Expression column(ExpressionNode.ColumnName name) {
      int index = find(name);
      ColumnSchema column = table.columns().get(index);
      if (column.autoIncrement()) {
        throw refusal(
            place.choose(
                ErrorCode.CHECK_READS_AUTO_INCREMENT,
                ErrorCode.DEFAULT_READS_AUTO_INCREMENT,
                ErrorCode.GENERATED_READS_AUTO_INCREMENT),
            "cannot refer to an auto-increment column");
      }
      if (place != Place.CHECK
          && index >= position()
          && column.defaultValue() instanceof ColumnDefault.OfRow) {
        throw refusal(
            place == Place.DEFAULT
                ? ErrorCode.DEFAULT_READS_LATER
                : ErrorCode.GENERATED_READS_LATER,
            "can refer to the computed column '"
                + column.name()
                + "' only if that comes before it");
      }
      if (!read.contains(column.name())) {
        read.add(column.name());
      }
      return new Expression.ColumnRef(read.indexOf(column.name()), column.type());
    }

    private int find(ExpressionNode.ColumnName name) {
      if (table.indexOf(name.name()).isPresent()) {
        return InsertBinder.target(table, name);
      }
      throw switch (place) {
        case CHECK ->
            new SqlException(
                ErrorCode.CHECK_READS_UNKNOWN_COLUMN,
                "Check constraint '%s' refers to non-existing column '%s'.".formatted(owner, name));
        case DEFAULT -> Scope.unknownColumn(name.toString(), "default value expression");
        case GENERATED -> Scope.unknownColumn(name.toString(), "generated column function");
      };
    }

    private void requireAllowed(Expression part) {
      switch (part) {
        case Expression.ScalarSubquery _, Expression.InSubquery _ -> throw subquery();
        case Expression.Call call when SubqueryCalls.isCall(call) -> throw subquery();
        case Expression.Call call when SharedValues.isMark(call) && place == Place.DEFAULT ->
            throw SqlException.notSupported("using one random value twice in a default");
        case Expression.Parameter _ ->
            throw refusal(
                place == Place.CHECK ? ErrorCode.VARIABLE_IN_CHECK : ErrorCode.VARIABLE_IN_DEFAULT,
                "cannot refer to a variable or to a value of the connection");
        case Expression.Call call
            when place != Place.DEFAULT
                && !SharedValues.isMark(call)
                && (!call.deterministic() || PartialIndexBinder.readsClock(call)) ->
            throw refusal(
                place == Place.CHECK
                    ? ErrorCode.FUNCTION_IN_CHECK
                    : ErrorCode.FUNCTION_IN_GENERATED,
                "contains disallowed function: " + call.function());
        default -> {}
      }
    }

    private SqlException subquery() {
      return refusal(
          place.choose(
              ErrorCode.SUBQUERY_IN_CHECK,
              ErrorCode.FUNCTION_IN_DEFAULT,
              ErrorCode.FUNCTION_IN_GENERATED),
          "cannot have a subquery");
    }

    private SqlException refusal(ErrorCode code, String problem) {
      return new SqlException(code, "%s '%s' %s.".formatted(place.subject, owner, problem));
    }
  }
}
