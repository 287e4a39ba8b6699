package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.program.Fragment;
import io.teraleaf.sql.program.Step;
import io.teraleaf.sql.program.Step.Jump;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the body of a procedure once. A step gives the jump that is under way when it ends, or null
 * if the next step is to follow. An error that no handler takes ends the run.
 */
final class ProcedureRun {
  /** Of statements within one another, over all the calls that are under way. */
  private static final int MAX_DEPTH = 2048;

  /** A call below this depth leaves the connection's thread, whose stack is small. */
  private static final int SHALLOW_DEPTH = 64;

  /** After a CONTINUE handler has taken an error: leaves the statement that failed. */
  private static final Jump SKIP = new Jump(-1, false);

  /** No handler may keep a procedure going once its client is gone. */
  private static final Set<ErrorCode> FATAL =
      EnumSet.of(ErrorCode.INTERRUPTED, ErrorCode.NETWORK_WRITE_FAILED, ErrorCode.SHUTTING_DOWN);

  /** The blocks whose handlers serve a step, from the innermost outwards. */
  private record Guards(Step.Block block, @Nullable Guards outer) {}

  private final CompiledProcedure procedure;
  private final Frame frame;
  private final SessionState state;
  private final Statements statements;
  private final Exchange exchange;
  private final OpenCursors cursors = new OpenCursors();

  /** Of the latest condition that was tested. */
  private boolean holds;

  ProcedureRun(
      CompiledProcedure procedure,
      Frame frame,
      SessionState state,
      Statements statements,
      Exchange exchange) {
    this.procedure = procedure;
    this.frame = frame;
    this.state = state;
    this.statements = statements;
    this.exchange = exchange;
  }

  void run() {
    Runnable body =
        () -> {
          var _ = run(procedure.program().body(), null);
        };
    if (frame.depth > SHALLOW_DEPTH && !frame.onLargeStack) {
      frame.onLargeStack = true;
      LargeStack.run(body);
    } else {
      body.run();
    }
  }

  private @Nullable Jump run(List<Step> steps, @Nullable Guards guards) {
    for (Step step : steps) {
      Jump jump = run(step, guards);
      if (jump != null) {
        return jump;
      }
    }
    return null;
  }

  private @Nullable Jump run(Step step, @Nullable Guards guards) {
    statements.checkCancelled();
    if (++frame.depth > MAX_DEPTH) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "Procedures and their statements are nested more than " + MAX_DEPTH + " levels deep");
    }
    Jump jump =
        switch (step) {
          case Step.Block block -> block(block, guards);
          case Step.Choice choice -> choose(choice, guards);
          case Step.Loop loop -> loop(loop, guards);
          case Jump wanted -> wanted;
          case Step.Run(Fragment statement) ->
              attempt(
                  warnings ->
                      statements.execute(
                          plan(statement), () -> procedure.plan(statement), warnings, exchange),
                  guards);
          case Step.Assign assign -> compute(warnings -> assign(assign, warnings), guards);
          case Step.Open(Step.Cursor cursor) -> compute(warnings -> open(cursor, warnings), guards);
          case Step.Fetch fetch ->
              compute(warnings -> cursors.fetch(fetch, frame, warnings), guards);
          case Step.Return _ -> throw new AssertionError("a function is never interpreted");
          case Step.Close(Step.Cursor cursor) -> compute(_ -> cursors.close(cursor), guards);
        };
    frame.depth--;
    return SKIP.equals(jump) ? null : jump;
  }

  private @Nullable Jump block(Step.Block block, @Nullable Guards guards) {
    try {
      Jump jump = run(block.declarations(), guards);
      if (jump == null) {
        jump = run(block.body(), block.handlers().isEmpty() ? guards : new Guards(block, guards));
      }
      return jump != null && jump.target() == block.id() ? null : jump;
    } finally {
      cursors.closeAll(block.cursors());
    }
  }

  private @Nullable Jump choose(Step.Choice choice, @Nullable Guards guards) {
    Step.Assign subject = choice.subject();
    Jump jump =
        subject == null
            ? null
            : compute(
                warnings ->
                    frame.set(
                        subject.variables().getFirst(),
                        evaluate(requireNonNull(subject.value()), warnings),
                        warnings),
                guards);
    for (int index = 0; jump == null && index < choice.branches().size(); index++) {
      Step.Branch branch = choice.branches().get(index);
      jump = test(branch.condition(), guards);
      if (jump == null && holds) {
        return run(branch.body(), guards);
      }
    }
    if (jump != null) {
      return jump;
    }
    return choice.otherwise() != null
        ? run(choice.otherwise(), guards)
        : handle(
            statements.failed(
                new SqlException(ErrorCode.CASE_NOT_FOUND, "Case not found for CASE statement"),
                new Warnings()),
            guards);
  }

  private @Nullable Jump loop(Step.Loop loop, @Nullable Guards guards) {
    while (true) {
      Jump jump = loop.before() == null ? null : test(loop.before(), guards);
      if (jump != null || (loop.before() != null && !holds)) {
        return jump;
      }
      jump = run(loop.body(), guards);
      if (jump != null && jump.target() != loop.id()) {
        return jump;
      }
      if (jump != null && !jump.again()) {
        return null;
      }
      if (jump == null && loop.until() != null) {
        jump = test(loop.until(), guards);
        if (jump != null || holds) {
          return jump;
        }
      }
    }
  }

  /** Leaves the answer in {@link #holds}, after any handler, which may test its own conditions. */
  private @Nullable Jump test(Fragment condition, @Nullable Guards guards) {
    boolean[] answer = {false};
    Jump jump =
        compute(
            warnings -> answer[0] = evaluate(condition, warnings).value().equals(Value.of(1)),
            guards);
    holds = answer[0];
    return jump;
  }

  /** As in MySQL, a variable whose assignment fails is NULL. */
  private void assign(Step.Assign assign, Warnings warnings) {
    try {
      Literal value = assign.value() == null ? Literals.NULL : evaluate(assign.value(), warnings);
      StrictEvaluator.failOnWarning(warnings, state.sqlMode());
      for (Variable variable : assign.variables()) {
        frame.set(variable, value, warnings);
      }
    } catch (SqlException failure) {
      warnings.clear();
      assign.variables().forEach(variable -> frame.set(variable, Literals.NULL, warnings));
      throw failure;
    }
  }

  private Literal evaluate(Fragment expression, Warnings warnings) {
    PlannedStatement planned = plan(expression);
    Query query =
        ((ProgramStatement.Do) ((Statement.Procedural) planned.statement()).statement()).values();
    return statements
        .reads()
        .evaluate(query, new Request(planned.parameters(), warnings, exchange))
        .getFirst();
  }

  private PlannedStatement plan(Fragment fragment) {
    return statements.plan(() -> procedure.plan(fragment));
  }

  private void open(Step.Cursor cursor, Warnings warnings) {
    cursors.open(
        cursor,
        () -> {
          PlannedStatement planned = plan(cursor.query());
          Query query = ((Statement.Select) planned.statement()).query();
          return statements
              .reads()
              .open(query, new Request(planned.parameters(), warnings, exchange), frame.memory);
        });
  }

  /** Does work that replaces the conditions in the diagnostics, but not their row count. */
  private @Nullable Jump compute(Consumer<Warnings> work, @Nullable Guards guards) {
    return attempt(
        warnings -> {
          work.accept(warnings);
          state.diagnostics =
              warnings.count() == 0
                  ? state.diagnostics.withoutConditions()
                  : statements.diagnose(warnings, state.diagnostics.rowCount());
        },
        guards);
  }

  /** Does work, and runs the handler for its error, or else for the last warning that has one. */
  private @Nullable Jump attempt(Consumer<Warnings> work, @Nullable Guards guards) {
    Warnings warnings = new Warnings();
    try {
      work.accept(warnings);
    } catch (SqlException failure) {
      return handle(statements.failed(failure, warnings), guards);
    }
    if (guards != null && warnings.count() > 0) {
      for (Warnings.Entry warning : state.diagnostics.entries().reversed()) {
        Optional<Choice> chosen =
            warning.level() == Warnings.Level.ERROR
                ? Optional.empty()
                : handlerFor(warning, guards);
        if (chosen.isPresent()) {
          return runHandler(chosen.get(), warning);
        }
      }
    }
    return null;
  }

  private Jump handle(SqlException failure, @Nullable Guards guards) {
    if (FATAL.contains(failure.code())) {
      throw failure;
    }
    Warnings.Entry condition = failure.condition();
    return Objects.requireNonNullElse(
        runHandler(handlerFor(condition, guards).orElseThrow(() -> failure), condition), SKIP);
  }

  /** A handler, and the guards from its block outwards. */
  private record Choice(Step.Handler handler, Guards from) {}

  private static Optional<Choice> handlerFor(Warnings.Entry condition, @Nullable Guards innermost) {
    for (Guards guards = innermost; guards != null; guards = guards.outer) {
      for (Step.Handler handler : guards.block.handlers()) {
        if (handler.conditions().matches(condition)) {
          return Optional.of(new Choice(handler, guards));
        }
      }
    }
    return Optional.empty();
  }

  private @Nullable Jump runHandler(Choice chosen, Warnings.Entry condition) {
    Frame.Handled before = frame.handled;
    Frame.Handled handled = new Frame.Handled(condition, state.diagnostics);
    frame.handled = handled;
    Jump jump = run(chosen.handler.body(), chosen.from.outer);
    // What was handled is gone, and what the handler's last statement raised stays.
    if (handled.isStillIn(state.diagnostics)) {
      state.diagnostics = state.diagnostics.withoutConditions();
    }
    frame.handled = before;
    return jump == null && chosen.handler.exits() ? new Jump(chosen.from.block.id(), false) : jump;
  }
}
