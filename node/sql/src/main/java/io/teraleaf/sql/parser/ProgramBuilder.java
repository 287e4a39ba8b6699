package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.program.Catch;
import io.teraleaf.sql.program.Fragment;
import io.teraleaf.sql.program.Program;
import io.teraleaf.sql.program.Step;
import io.teraleaf.sql.session.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/**
 * Builds a procedure's body from the parse tree, and resolves its variables, labels and cursors.
 */
final class ProgramBuilder {
  private static final int MAX_VARIABLES = 4096;
  private static final int MAX_DEPTH = 64;

  private record Label(int id, boolean loop) {}

  private final Source source;
  private final Function<StatementNode.ColumnNode, SqlType> typeOf;
  private final Fragments fragments;
  private final Map<Variable, SqlType> types = new HashMap<>();
  private ProgramNames names = new ProgramNames(null);
  private Map<String, Label> labels = new HashMap<>();
  private boolean inFunction;
  private int ids;
  private int depth;

  ProgramBuilder(Source source, Function<StatementNode.ColumnNode, SqlType> typeOf) {
    this.source = source;
    this.typeOf = typeOf;
    fragments = new Fragments(source);
  }

  Program program(ProcedureSchema routine, SqlParser.StepContext body) {
    inFunction = routine.returns() != null;
    List<Variable> variables =
        routine.parameters().stream().map(each -> declare(each.name(), each.type())).toList();
    return new Program(step(body), variables, Map.copyOf(types), fragments.all());
  }

  private Variable declare(String name, SqlType type) {
    if (types.size() == MAX_VARIABLES) {
      throw new SqlException(
          ErrorCode.TOO_MANY_COLUMNS, "A procedure may have " + MAX_VARIABLES + " variables");
    }
    Variable plain = new Variable(Variable.Scope.LOCAL, ProgramNames.key(name));
    Variable variable = plain;
    while (types.containsKey(variable)) {
      variable = new Variable(Variable.Scope.LOCAL, plain.name() + "#" + ids++);
    }
    names.declare(name, variable);
    types.put(variable, type);
    return variable;
  }

  private List<Step> steps(List<SqlParser.StepContext> contexts) {
    List<Step> steps = new ArrayList<>();
    for (SqlParser.StepContext context : contexts) {
      steps.add(step(context));
    }
    return List.copyOf(steps);
  }

  private Step step(SqlParser.StepContext context) {
    if (++depth > MAX_DEPTH) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "The statements of a procedure are nested more than " + MAX_DEPTH + " levels deep");
    }
    Step step = build(context);
    depth--;
    return step;
  }

  private Step build(SqlParser.StepContext context) {
    return switch (context) {
      case SqlParser.BlockContext block ->
          labelled(block.label, block.endLabel, false, id -> block(id, block));
      case SqlParser.LoopContext loop ->
          labelled(
              loop.label,
              loop.endLabel,
              true,
              id ->
                  new Step.Loop(
                      id,
                      condition(loop.before),
                      steps(loop.steps().step()),
                      condition(loop.until)));
      case SqlParser.IfStepContext choice ->
          new Step.Choice(
              null,
              branches(choice.branch(), null),
              choice.steps() == null ? List.of() : steps(choice.steps().step()));
      case SqlParser.CaseStepContext choice -> choice(choice);
      case SqlParser.JumpContext jump -> jump(Source.name(jump.identifier()), jump.again != null);
      case SqlParser.SwitchCursorContext change -> {
        Step.Cursor cursor = names.cursor(Source.name(change.identifier()));
        yield change.close == null ? new Step.Open(cursor) : new Step.Close(cursor);
      }
      case SqlParser.FetchContext fetch ->
          new Step.Fetch(
              names.cursor(Source.name(fetch.cursor)),
              fetch.targets.stream().map(target -> names.variable(Source.name(target))).toList());
      case SqlParser.ReturnStepContext end when inFunction ->
          new Step.Return(fragments.value(end.expression(), names));
      case SqlParser.ReturnStepContext _ ->
          throw new SqlException(
              ErrorCode.MISPLACED_RETURN, "RETURN is only allowed in a FUNCTION");
      case SqlParser.PlainStepContext plain -> statement(plain.statement());
      default -> throw new AssertionError(context.getClass());
    };
  }

  private @Nullable Fragment condition(SqlParser.@Nullable ExpressionContext condition) {
    return condition == null ? null : fragments.condition(condition, names);
  }

  private Step choice(SqlParser.CaseStepContext choice) {
    // No declared name ends in a space.
    Variable subject =
        choice.subject == null ? null : new Variable(Variable.Scope.LOCAL, "case" + ids++ + " ");
    return new Step.Choice(
        subject == null
            ? null
            : new Step.Assign(List.of(subject), fragments.value(choice.subject, names)),
        branches(choice.branch(), subject),
        choice.steps() == null ? null : steps(choice.steps().step()));
  }

  private List<Step.Branch> branches(
      List<SqlParser.BranchContext> contexts, @Nullable Variable subject) {
    List<Step.Branch> branches = new ArrayList<>();
    for (SqlParser.BranchContext branch : contexts) {
      branches.add(
          new Step.Branch(
              subject == null
                  ? fragments.condition(branch.expression(), names)
                  : fragments.equality(subject, branch.expression(), names),
              steps(branch.steps().step())));
    }
    return List.copyOf(branches);
  }

  private Step labelled(
      SqlParser.@Nullable IdentifierContext begin,
      SqlParser.@Nullable IdentifierContext end,
      boolean loop,
      IntFunction<Step> build) {
    String label = Source.optionalName(begin);
    if (end != null && !Source.name(end).equalsIgnoreCase(label)) {
      throw new SqlException(
          ErrorCode.END_LABEL_MISMATCH, "End-label " + Source.name(end) + " without match");
    }
    int id = ids++;
    if (label == null) {
      return build.apply(id);
    }
    if (labels.putIfAbsent(ProgramNames.key(label), new Label(id, loop)) != null) {
      throw new SqlException(ErrorCode.LABEL_REDEFINED, "Redefining label " + label);
    }
    Step step = build.apply(id);
    labels.remove(ProgramNames.key(label));
    return step;
  }

  private Step jump(String name, boolean again) {
    Label label = labels.get(ProgramNames.key(name));
    if (label == null || (again && !label.loop)) {
      throw new SqlException(
          ErrorCode.NO_MATCHING_LABEL,
          (again ? "ITERATE" : "LEAVE") + " with no matching label: " + name);
    }
    return new Step.Jump(label.id, again);
  }

  private Step block(int id, SqlParser.BlockContext block) {
    ProgramNames outer = names;
    names = new ProgramNames(outer);
    List<Step> declarations = new ArrayList<>();
    List<Step.Cursor> cursors = new ArrayList<>();
    List<Step.Handler> handlers = new ArrayList<>();
    for (SqlParser.DeclarationContext declaration : block.declaration()) {
      switch (declaration) {
        case SqlParser.DeclareHandlerContext handler -> addHandlers(handler, handlers);
        case SqlParser.DeclareCursorContext _ when !handlers.isEmpty() ->
            throw new SqlException(
                ErrorCode.CURSOR_AFTER_HANDLER, "Cursor declaration after handler declaration");
        case SqlParser.DeclareCursorContext cursor -> cursors.add(cursor(cursor));
        case SqlParser.DeclareVariablesContext variables
            when cursors.isEmpty() && handlers.isEmpty() ->
            declarations.add(variables(variables));
        case SqlParser.DeclareConditionContext condition
            when cursors.isEmpty() && handlers.isEmpty() ->
            names.declare(
                Source.name(condition.identifier()),
                numberOrState(condition.INTEGER(), condition.sqlState()));
        default ->
            throw new SqlException(
                ErrorCode.VARIABLE_AFTER_CURSOR,
                "Variable or condition declaration after cursor or handler declaration");
      }
    }
    List<Step> body = steps(block.step());
    names = outer;
    handlers.sort(Comparator.comparingInt(handler -> handler.conditions().rank()));
    return new Step.Block(
        id, List.copyOf(declarations), List.copyOf(cursors), List.copyOf(handlers), body);
  }

  private Step variables(SqlParser.DeclareVariablesContext declaration) {
    Fragment value =
        declaration.expression() == null ? null : fragments.value(declaration.expression(), names);
    List<Variable> variables = new ArrayList<>();
    for (SqlParser.IdentifierContext name : declaration.identifier()) {
      variables.add(
          declare(
              Source.name(name),
              typeOf.apply(
                  ObjectBuilder.variable(
                      source, name, declaration.dataType(), declaration.collation()))));
    }
    return new Step.Assign(List.copyOf(variables), value);
  }

  private Step.Cursor cursor(SqlParser.DeclareCursorContext declaration) {
    if (!Trees.all(declaration, SqlParser.IntoContext.class).isEmpty()) {
      throw new SqlException(ErrorCode.CURSOR_WITH_INTO, "Cursor SELECT must not have INTO");
    }
    if (AssigningQueries.assigns(declaration)) {
      throw SqlException.notSupported("assignment in a cursor's query");
    }
    Step.Cursor cursor = new Step.Cursor(fragments.statement(declaration.queryExpression(), names));
    names.declare(Source.name(declaration.identifier()), cursor);
    return cursor;
  }

  /** A handler cannot jump to the labels around it. */
  private void addHandlers(
      SqlParser.DeclareHandlerContext declaration, List<Step.Handler> handlers) {
    Map<String, Label> around = labels;
    labels = new HashMap<>();
    Step body = step(declaration.step());
    labels = around;
    for (SqlParser.CaughtContext context : declaration.caught()) {
      Catch caught = caught(context);
      if (handlers.stream().anyMatch(other -> other.conditions().equals(caught))) {
        throw new SqlException(
            ErrorCode.DUPLICATE_HANDLER, "Duplicate handler declared in the same block");
      }
      handlers.add(new Step.Handler(caught, declaration.exit != null, body));
    }
  }

  private Catch caught(SqlParser.CaughtContext caught) {
    if (caught.word != null) {
      return caught.getChildCount() > 1
          ? Catch.Kind.NOT_FOUND
          : Catch.Kind.valueOf(Source.upperCase(caught.word));
    }
    return caught.identifier() == null
        ? numberOrState(caught.INTEGER(), caught.sqlState())
        : names.condition(Source.name(caught.identifier()));
  }

  private Catch numberOrState(@Nullable TerminalNode number, SqlParser.SqlStateContext state) {
    if (number == null) {
      return new Catch.State(ProgramStatements.sqlState(state));
    }
    long value = source.count(number.getSymbol());
    if (value == 0) {
      throw new SqlException(ErrorCode.WRONG_VALUE, "Incorrect CONDITION value: '0'");
    }
    return new Catch.ErrorNumber(value);
  }

  private Step statement(SqlParser.StatementContext statement) {
    return switch (statement) {
      case SqlParser.SetVariablesContext set -> {
        // Unlike outside a procedure, each assignment sees those before it.
        List<Step> assignments = set.setItem().stream().map(this::assignment).toList();
        yield assignments.size() == 1
            ? assignments.getFirst()
            : new Step.Block(ids++, List.of(), List.of(), List.of(), assignments);
      }
      case SqlParser.BeginContext begin when Source.upperCase(begin.getStart()).equals("BEGIN") ->
          throw source.errorAt(begin.getStart());
      case SqlParser.LockContext lock
          when !(lock.lockStatement() instanceof SqlParser.FlushWorkloadContext)
              && !(lock.lockStatement() instanceof SqlParser.FlushContext flush
                  && flush.locks == null) ->
          throw notAllowed("LOCK");
      case SqlParser.UseContext _ -> throw notAllowed("USE");
      case SqlParser.LoadDataContext _ -> throw notAllowed("LOAD DATA");
      case SqlParser.StoredObjectContext object
          when object.objectStatement() instanceof SqlParser.CreateProcedureContext ->
          throw new SqlException(
              ErrorCode.CREATE_WITHIN_PROCEDURE,
              "Can't create a PROCEDURE from within another stored routine");
      case SqlParser.StoredObjectContext object
          when object.objectStatement() instanceof SqlParser.AlterProcedureContext
              || object.objectStatement() instanceof SqlParser.DropProcedureContext ->
          throw new SqlException(
              ErrorCode.DROP_WITHIN_PROCEDURE,
              "Can't drop or alter a PROCEDURE from within another stored routine");
      default -> new Step.Run(fragments.statement(statement, names));
    };
  }

  private Step assignment(SqlParser.SetItemContext item) {
    if (item instanceof SqlParser.SetVariableContext set
        && set.identifier() != null
        && set.scope() == null) {
      Optional<Variable> local = names.findVariable(Source.name(set.identifier()));
      if (local.isPresent()) {
        if (set.word != null) {
          throw source.errorAt(set.word);
        }
        return new Step.Assign(List.of(local.get()), fragments.value(set.expression(), names));
      }
    }
    return new Step.Run(fragments.assignment(item, names));
  }

  private static SqlException notAllowed(String statement) {
    return new SqlException(
        ErrorCode.NOT_ALLOWED_IN_PROCEDURE, statement + " is not allowed in stored procedures");
  }
}
