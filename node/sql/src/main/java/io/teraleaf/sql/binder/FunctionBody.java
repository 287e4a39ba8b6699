package io.teraleaf.sql.binder;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.type.Display;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.program.Catch;
import io.teraleaf.sql.program.Fragment;
import io.teraleaf.sql.program.Program;
import io.teraleaf.sql.program.Step;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a call of a stored function into an expression, which the leaves compute like any other. A
 * variable stands for the expression that it was last given, and each branch goes on to its RETURN.
 */
final class FunctionBody {
  /** Each IF that does not return doubles the steps after it. */
  private static final int MAX_STEPS = 4096;

  private static final int MAX_BRANCHINGS = 64;

  private static final Set<Catch> NO_ROW =
      Set.of(Catch.Kind.NOT_FOUND, new Catch.State("02000"), new Catch.ErrorNumber(1329));

  /** The steps that are left, as a list whose tails the branches share. */
  private record Rest(Step step, @Nullable NotFound notFound, @Nullable Rest next) {
    static @Nullable Rest of(List<Step> steps, @Nullable NotFound notFound, @Nullable Rest after) {
      Rest rest = after;
      for (Step step : steps.reversed()) {
        rest = new Rest(step, notFound, rest);
      }
      return rest;
    }
  }

  /** The handler for a SELECT ... INTO without a row, with the one around its block. */
  private record NotFound(
      Step.Handler handler, @Nullable NotFound outer, @Nullable Rest afterBlock) {}

  private final BindingContext context;
  private final ProcedureSchema function;
  private final Program program;
  private final SqlType resultType;
  private int steps;

  private FunctionBody(BindingContext context, ProcedureSchema function) {
    this.context = context;
    this.function = function;
    program = ProcedureBinder.compile(function, context.session());
    resultType = computedAs(requireNonNull(function.returns()));
  }

  /** Empty if there is no such function. Its name may have a database and a dot before it. */
  static Optional<Expression> call(
      BindingContext context, String name, List<Expression> arguments) {
    int dot = name.indexOf('.');
    String database = dot < 0 ? context.currentDatabase() : name.substring(0, dot);
    if (database == null || !context.allowsStoredFunctions()) {
      return Optional.empty();
    }
    TableNode filed =
        new TableNode(database, ProcedureSchema.filingName(name.substring(dot + 1), true));
    Optional<ProcedureSchema> found = context.session().objects(database).procedure(filed.name());
    // A bare name that is missing is most likely a built-in one, misspelt, and is reported so.
    if (found.isPresent() || dot >= 0) {
      context.permissions().onProcedure(filed, Privilege.EXECUTE);
    }
    return found.map(function ->
        context
            .views()
            .within(function, () -> new FunctionBody(context, function).bind(arguments)));
  }

  /**
   * A name that no column has, so that a subquery finds the variable as it would an outer column.
   */
  static ExpressionNode.ColumnName nameOf(Variable local) {
    return new ExpressionNode.ColumnName(null, null, '\0' + local.name());
  }

  private Expression bind(List<Expression> arguments) {
    if (arguments.size() != program.parameters().size()) {
      throw new SqlException(
          ErrorCode.WRONG_CALL_ARGUMENT_COUNT,
          "Incorrect number of arguments for FUNCTION %s.%s; expected %d, got %d"
              .formatted(
                  function.database(),
                  function.name(),
                  program.parameters().size(),
                  arguments.size()));
    }
    Values values = new Values(Map.of());
    for (int i = 0; i < arguments.size(); i++) {
      values.set(program.parameters().get(i), arguments.get(i));
    }
    return result(new Rest(program.body(), null, null), values, 0);
  }

  private Expression result(@Nullable Rest start, Values values, int branchings) {
    Rest rest = start;
    while (rest != null) {
      if (++steps > MAX_STEPS || branchings > MAX_BRANCHINGS) {
        throw new SqlException(
            ErrorCode.NESTING_TOO_DEEP, "The function " + function.name() + " has too many paths");
      }
      Step step = rest.step;
      NotFound notFound = rest.notFound;
      rest = rest.next;
      switch (step) {
        case Step.Return(Fragment value) -> {
          return Coercions.convert(values.compute(value), resultType);
        }
        case Step.Choice choice -> {
          return choose(choice, notFound, rest, values, branchings + 1);
        }
        case Step.Block block -> rest = enter(block, notFound, rest);
        case Step.Run(Fragment statement)
            when values.parse(statement) instanceof StatementNode.SetNode set ->
            values.forget(set);
        case Step.Run(Fragment statement) when notFound != null -> {
          return handled(statement, notFound, rest, values, branchings + 1);
        }
        case Step.Assign assign -> values.assign(assign);
        case Step.Run(Fragment statement) -> values.selectInto(statement);
        default -> throw unsupported();
      }
    }
    return failure(
        ErrorCode.ENDED_WITHOUT_RETURN, "FUNCTION " + function.name() + " ended without RETURN");
  }

  private @Nullable Rest enter(Step.Block block, @Nullable NotFound outer, @Nullable Rest after) {
    NotFound inner = outer;
    for (Step.Handler handler : block.handlers()) {
      if (block.handlers().size() > 1 || !NO_ROW.contains(handler.conditions())) {
        throw unsupported();
      }
      inner = new NotFound(handler, outer, after);
    }
    return Rest.of(block.declarations(), outer, Rest.of(block.body(), inner, after));
  }

  private Expression handled(
      Fragment select, NotFound notFound, @Nullable Rest rest, Values values, int branchings) {
    Expression hasRow = values.hasRow(select);
    Rest afterHandler = notFound.handler.exits() ? notFound.afterBlock : rest;
    Expression without =
        result(
            new Rest(notFound.handler.body(), notFound.outer, afterHandler),
            values.copy(),
            branchings);
    values.selectInto(select);
    return context.checked(
        Coercions.caseOf(
            List.of(new Expression.When(hasRow, result(rest, values, branchings))), without));
  }

  private Expression choose(
      Step.Choice choice,
      @Nullable NotFound notFound,
      @Nullable Rest rest,
      Values values,
      int branchings) {
    Optional.ofNullable(choice.subject()).ifPresent(values::assign);
    List<Expression.When> branches = new ArrayList<>();
    for (Step.Branch branch : choice.branches()) {
      branches.add(
          new Expression.When(
              values.compute(branch.condition()),
              result(Rest.of(branch.body(), notFound, rest), values.copy(), branchings)));
    }
    List<Step> otherwise = choice.otherwise();
    return context.checked(
        Coercions.caseOf(
            branches,
            otherwise == null
                ? failure(ErrorCode.CASE_NOT_FOUND, "Case not found for CASE statement")
                : result(Rest.of(otherwise, notFound, rest), values, branchings)));
  }

  private Expression failure(ErrorCode code, String message) {
    return new Expression.Call(
        Coercions.FAILURE,
        List.of(Literals.of(code.number()), Literals.of(message)),
        resultType,
        false);
  }

  /** The type of expression that holds a variable's values. */
  private static SqlType computedAs(SqlType declared) {
    return switch (declared.kind()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT ->
          declared.layout() == Layout.WIDE ? SqlType.BIGINT_UNSIGNED : SqlType.BIGINT;
      case CHAR, ENUM, SET -> CommonTypes.string(declared.length(), declared.collation());
      case TIMESTAMP -> SqlType.datetime(declared.scale());
      case FLOAT, DOUBLE ->
          declared.display().fixesDecimals()
              ? SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, declared.display().decimals())
              : declared.withDisplay(Display.PLAIN);
      default -> declared.withDisplay(Display.PLAIN);
    };
  }

  private SqlException unsupported() {
    return SqlException.notSupported(
        "calling "
            + function.name()
            + ", a function with more than variables, IF, CASE, SELECT ... INTO and RETURN");
  }

  /** What the variables hold on one path. */
  private final class Values implements Names {
    private final Map<ExpressionNode.ColumnName, Expression> held;

    Values(Map<ExpressionNode.ColumnName, Expression> held) {
      this.held = new HashMap<>(held);
    }

    Values copy() {
      return new Values(held);
    }

    @Override
    public Expression column(ExpressionNode.ColumnName name) {
      Expression value = held.get(name);
      if (value == null) {
        throw Scope.unknownColumn(name.toString(), "field list");
      }
      return value;
    }

    void set(Variable variable, Expression value) {
      SqlType declared = program.types().get(variable);
      held.put(
          nameOf(variable),
          context.shared(
              declared == null ? value : Coercions.convert(value, computedAs(declared))));
    }

    void assign(Step.Assign assign) {
      Expression value = assign.value() == null ? Literals.NULL : compute(assign.value());
      assign.variables().forEach(variable -> set(variable, value));
    }

    void forget(StatementNode.SetNode set) {
      for (StatementNode.VariableAssignment assignment : set.assignments()) {
        if (assignment.variable().scope() != Variable.Scope.USER) {
          throw unsupported();
        }
        // The value may call a function that sets others.
        var _ = bound(assignment.value());
        context.forget(assignment.variable());
      }
    }

    Expression compute(Fragment value) {
      if (parse(value) instanceof StatementNode.Procedural(ProgramNode.DoNode(var values))) {
        return bound(values.getFirst());
      }
      throw unsupported();
    }

    private ProgramNode.SelectIntoNode parseSelect(Fragment statement) {
      if (!(parse(statement) instanceof StatementNode.Procedural(ProgramNode.SelectIntoNode into))
          || into.targets().size() != 1
          || into.targets().getFirst().scope() != Variable.Scope.LOCAL) {
        throw unsupported();
      }
      return into;
    }

    Expression hasRow(Fragment select) {
      return bound(new ExpressionNode.Exists(parseSelect(select).select().query()));
    }

    /** Without a row, the variable stays as it is. */
    void selectInto(Fragment statement) {
      ProgramNode.SelectIntoNode into = parseSelect(statement);
      Variable target = into.targets().getFirst();
      Expression before = column(nameOf(target));
      QueryExpression query = into.select().query();
      Expression found = bound(new ExpressionNode.ScalarQuery(query));
      set(
          target,
          before instanceof Expression.Literal literal && literal.value().isNull()
              ? found
              : Coercions.caseOf(
                  List.of(new Expression.When(bound(new ExpressionNode.Exists(query)), found)),
                  before));
    }

    private StatementNode parse(Fragment fragment) {
      if (!fragment.counts().isEmpty()) {
        throw SqlException.notSupported("a variable in the LIMIT of a function's query");
      }
      return ProcedureBinder.parse(fragment, function.sqlMode());
    }

    private Expression bound(ExpressionNode node) {
      return new ExpressionBinder(context, Scope.EMPTY, this).bind(node);
    }
  }
}
