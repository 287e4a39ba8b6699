package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Aggregation;
import io.teraleaf.sql.ast.ExpressionNode.Between;
import io.teraleaf.sql.ast.ExpressionNode.Bits;
import io.teraleaf.sql.ast.ExpressionNode.Choice;
import io.teraleaf.sql.ast.ExpressionNode.Collate;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.ExpressionNode.Compare;
import io.teraleaf.sql.ast.ExpressionNode.Conjunction;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.ExpressionNode.Conversion;
import io.teraleaf.sql.ast.ExpressionNode.DefaultWord;
import io.teraleaf.sql.ast.ExpressionNode.Disjunction;
import io.teraleaf.sql.ast.ExpressionNode.Exists;
import io.teraleaf.sql.ast.ExpressionNode.FunctionCall;
import io.teraleaf.sql.ast.ExpressionNode.InQuery;
import io.teraleaf.sql.ast.ExpressionNode.InValues;
import io.teraleaf.sql.ast.ExpressionNode.Negation;
import io.teraleaf.sql.ast.ExpressionNode.NullTest;
import io.teraleaf.sql.ast.ExpressionNode.Operation;
import io.teraleaf.sql.ast.ExpressionNode.ScalarQuery;
import io.teraleaf.sql.ast.ExpressionNode.TruthTest;
import io.teraleaf.sql.ast.ExpressionNode.VariableValue;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.When;
import io.teraleaf.sql.parameter.ParameterSource;
import io.teraleaf.sql.parameter.ParameterUse;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.LiteralReading;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one clause. */
final class ExpressionBinder {

  /** The functions whose type follows the value of their second argument. */
  private static final Set<String> TYPED_BY_VALUE = Set.of("round", "truncate", "str_to_date");

  /** The functions to which a hexadecimal or bit literal is a number. */
  private static final Set<String> OF_NUMBERS =
      Set.of("bin", "oct", "conv", "bit_count", "char", "abs", "mod", "inet_ntoa");

  private final BindingContext context;
  private final Scope scope;
  private final Names names;
  private final @Nullable Aggregates aggregates;
  private final boolean literalsAsParameters;

  private ExpressionBinder(
      BindingContext context,
      Scope scope,
      Names names,
      @Nullable Aggregates aggregates,
      boolean literalsAsParameters) {
    this.context = context;
    this.scope = scope;
    this.names = names;
    this.aggregates = aggregates;
    this.literalsAsParameters = literalsAsParameters;
  }

  /** For a clause that takes no aggregates and whose literals stay in the plan. */
  ExpressionBinder(BindingContext context, Scope scope, Names names) {
    this(context, scope, names, null, false);
  }

  ExpressionBinder withAggregates(Aggregates collected) {
    return new ExpressionBinder(context, scope, names, collected, literalsAsParameters);
  }

  /** Only for a clause whose text names no column and is matched against no other clause. */
  ExpressionBinder withLiteralsAsParameters(boolean allowed) {
    return new ExpressionBinder(context, scope, names, aggregates, allowed);
  }

  Expression bind(ExpressionNode node) {
    return context.counted(part(node));
  }

  Expression bindCondition(ExpressionNode node) {
    return context.counted(condition(node));
  }

  /** As {@link #bindCondition}, for a WHERE clause whose IN subqueries may become joins. */
  Expression bindFilter(ExpressionNode node) {
    return context.counted(filter(node));
  }

  private Expression filter(ExpressionNode node) {
    return switch (node) {
      case Conjunction all -> new And(each(all.terms(), this::filter));
      case InQuery in -> comparisons().in(in, true);
      case Negation(InQuery in) -> new Not(comparisons().in(in, true));
      default -> condition(node);
    };
  }

  /** Binds a value that is to be converted to a type. */
  Expression bindFor(ExpressionNode node, SqlType target) {
    return context.counted(
        switch (node) {
          case Constant constant -> constant(constant, ParameterUse.STORED);
          case ExpressionNode.Placeholder mark -> argument(mark, ParameterUse.STORED);
          default -> meeting(node, target);
        });
  }

  Expression part(ExpressionNode node) {
    return context.checked(
        switch (node) {
          case Constant constant -> constant(constant, ParameterUse.TESTED);
          case ExpressionNode.Placeholder mark ->
              argument(mark, literalsAsParameters ? ParameterUse.TESTED : ParameterUse.COMPUTED);
          case Bits bits -> Literals.of(bits.bytes());
          case ColumnName name -> names.column(name);
          case VariableValue(Variable variable)
              when variable.scope() == Variable.Scope.LOCAL && context.views().isInFunction() ->
              names.column(FunctionBody.nameOf(variable));
          case VariableValue(Variable variable) ->
              names.variable(variable).orElseGet(() -> context.variable(variable));
          case ExpressionNode.InsertedValue(ColumnName name) -> names.inserted(name);
          case DefaultWord _ ->
              throw new SqlException(
                  ErrorCode.SYNTAX,
                  "You have an error in your SQL syntax; DEFAULT is no value in this place");
          case ExpressionNode.DefaultOf(ColumnName name) ->
              names.defaultOf(name).orElseGet(() -> ColumnDefaults.named(context, scope, name));
          case ExpressionNode.Spelled text -> part(StatementParser.parseStored(text));
          case FunctionCall call -> function(call);
          case Operation operation -> {
            SqlType operandType =
                operation.name().equals("like") || operation.name().equals(Variable.ASSIGN)
                    ? SqlType.NULL
                    : SqlType.BIGINT;
            yield context.call(
                operation.name(),
                each(operation.operands(), operand -> meeting(operand, operandType)));
          }
          case Aggregation call -> aggregate(call);
          case ExpressionNode.Over over -> {
            if (aggregates == null) {
              throw Windows.misplaced(over);
            }
            yield aggregates.windows().bind(over, this::bind);
          }
          case Compare compare -> comparisons().compare(compare);
          case Conjunction all -> new And(each(all.terms(), this::condition));
          case Disjunction any -> new Or(each(any.terms(), this::condition));
          case Negation negation -> new Not(condition(negation.operand()));
          case NullTest test -> new IsNull(part(test.operand()));
          case TruthTest test ->
              Coercions.compare(
                  ComparisonOperator.NULL_SAFE_EQUAL,
                  new Not(condition(test.operand())),
                  Literals.of(test.truth() ? 0 : 1));
          case Between between -> comparisons().between(between);
          case InValues in -> comparisons().in(in);
          case InQuery in -> comparisons().in(in, false);
          case ExpressionNode.Quantified test -> comparisons().quantified(test);
          case Exists exists -> subquery(exists.query()).exists();
          case ScalarQuery scalar -> subquery(scalar.query()).scalar();
          case ExpressionNode.RowValue _ -> throw RowValues.wrongWidth(1);
          case Choice choice -> choice(choice);
          case Conversion conversion -> {
            SqlType wanted = Types.ofCast(conversion.type(), SqlType.NULL);
            Expression operand = meeting(conversion.operand(), wanted);
            yield Coercions.convert(operand, Types.ofCast(conversion.type(), operand.type()));
          }
          case ExpressionNode.PostfixCast cast -> {
            Expression operand = meeting(cast.operand(), Types.ofCast(cast.type(), SqlType.NULL));
            yield Coercions.checkedCast(operand, Types.ofCast(cast.type(), operand.type()));
          }
          case Collate collate -> Coercions.collate(part(collate.operand()), collate.collation());
        });
  }

  /** A loop, since a stream would take ten frames of stack for each level of nesting. */
  static List<Expression> each(
      List<ExpressionNode> nodes, Function<ExpressionNode, Expression> binder) {
    List<Expression> bound = new ArrayList<>(nodes.size());
    for (ExpressionNode node : nodes) {
      bound.add(binder.apply(node));
    }
    return List.copyOf(bound);
  }

  private Expression condition(ExpressionNode node) {
    return Coercions.condition(meeting(node, SqlType.BIGINT));
  }

  Expression meeting(ExpressionNode node, SqlType other) {
    if (other.isJson() && node instanceof Constant word && word.reading() == LiteralReading.TRUTH) {
      return new Literal(word.written().value(), SqlType.BOOLEAN);
    }
    return node instanceof Bits bits ? Literals.bitsMeeting(bits.bytes(), other) : part(node);
  }

  private Expression argument(ExpressionNode.Placeholder mark, ParameterUse use) {
    return context.parameters().of(new ParameterSource.FromArgument(mark.index(), use));
  }

  private Expression constant(Constant constant, ParameterUse use) {
    return literalsAsParameters && constant.position() != Constant.FIXED
        ? context
            .parameters()
            .ofLiteral(constant.position(), constant.reading(), use)
            .orElseGet(() -> context.literal(constant))
        : context.literal(constant);
  }

  private ComparisonBinder comparisons() {
    return new ComparisonBinder(context, this);
  }

  SubqueryBinder subquery(QueryExpression query) {
    OuterQuery around =
        new OuterQuery(context.newNumber(), scope.outer(), names, this::aggregateIfAllowed);
    return new SubqueryBinder(context, around, literalsAsParameters, query);
  }

  private Expression choice(Choice choice) {
    Expression subject = choice.subject() == null ? null : context.shared(part(choice.subject()));
    List<When> branches = new ArrayList<>();
    for (int index = 0; index < choice.conditions().size(); index++) {
      ExpressionNode test = choice.conditions().get(index);
      Expression condition =
          subject == null
              ? condition(test)
              : Coercions.compare(ComparisonOperator.EQUAL, subject, meeting(test, subject.type()));
      branches.add(new When(condition, part(choice.results().get(index))));
    }
    return Coercions.caseOf(branches, part(choice.otherwise()));
  }

  private Expression function(FunctionCall call) {
    Optional<SessionFunction> ofSession = sessionFunction(call.name());
    boolean setsId = call.name().equals("last_insert_id") && !call.arguments().isEmpty();
    if (ofSession.isPresent() && !setsId) {
      checkArgumentCount(call, 0);
      Optional<Account> definer = context.views().definer();
      return ofSession.get() == SessionFunction.CURRENT_USER && definer.isPresent()
          ? Literals.of(definer.get().toString())
          : context.parameters().of(new ParameterSource.FromFunction(ofSession.get()));
    }
    if (call.name().equals("any_value")) {
      checkArgumentCount(call, 1);
      Expression value = part(call.arguments().getFirst());
      return aggregates == null || aggregates.occurIn(value) ? value : aggregates.anyValue(value);
    }
    List<Expression> arguments = each(call.arguments(), argument -> argumentOf(call, argument));
    try {
      return context.call(call.name(), arguments);
    } catch (SqlException failure) {
      if (failure.code() != ErrorCode.UNKNOWN_FUNCTION) {
        throw failure;
      }
      return FunctionBody.call(context, call.name(), arguments).orElseThrow(() -> failure);
    }
  }

  /** The type of a call may depend on the value of an argument, as ROUND's does. */
  private Expression argumentOf(FunctionCall call, ExpressionNode argument) {
    return switch (argument) {
      case Constant word
          when word.reading() == LiteralReading.TRUTH && call.name().startsWith("json_") ->
          meeting(word, SqlType.JSON);
      case Constant constant -> context.literal(constant);
      case Bits bits when OF_NUMBERS.contains(call.name()) -> Literals.asBit(bits.bytes());
      case ExpressionNode.Placeholder mark
          when TYPED_BY_VALUE.contains(call.name()) && !mark.equals(call.arguments().getFirst()) ->
          context.parameters().arguments().fix(mark.index());
      default -> part(argument);
    };
  }

  private static Optional<SessionFunction> sessionFunction(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "database", "schema" -> SessionFunction.DATABASE;
          case "user", "session_user", "system_user" -> SessionFunction.USER;
          case "current_user" -> SessionFunction.CURRENT_USER;
          case "version" -> SessionFunction.VERSION;
          case "connection_id" -> SessionFunction.CONNECTION_ID;
          case "row_count" -> SessionFunction.ROW_COUNT;
          case "last_insert_id" -> SessionFunction.LAST_INSERT_ID;
          default -> null;
        });
  }

  private static void checkArgumentCount(FunctionCall call, int count) {
    if (call.arguments().size() != count) {
      throw new SqlException(
          ErrorCode.WRONG_ARGUMENT_COUNT,
          "Incorrect parameter count in the call to native function '" + call.name() + "'");
    }
  }

  private Expression aggregate(Aggregation call) {
    return aggregateIfAllowed(call).orElseThrow(Aggregates::misplaced);
  }

  /** Empty if neither this clause nor that of an outer query whose columns it reads takes one. */
  private Optional<Expression> aggregateIfAllowed(Aggregation call) {
    OuterQuery outer = scope.outer();
    if (aggregates == null && outer == null) {
      return Optional.empty();
    }
    ExpressionBinder inside =
        new ExpressionBinder(
            context, scope, aggregates == null ? names : aggregates.namesInArguments());
    // Its operands decide which query it belongs to, and must not be bound again by this one.
    IdentityHashMap<ExpressionNode, Expression> bound = new IdentityHashMap<>();
    Function<ExpressionNode, Expression> once = node -> bound.computeIfAbsent(node, inside::bind);
    List<Expression> arguments = new ArrayList<>(each(call.arguments(), once));
    call.order().forEach(ordering -> arguments.add(once.apply(ordering.key())));
    Optional<Expression> ofOuter =
        outer == null ? Optional.empty() : outer.aggregate(call, arguments);
    return ofOuter.isPresent() || aggregates == null
        ? ofOuter
        : Optional.of(aggregates.add(call, once));
  }
}
