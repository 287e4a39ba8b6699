package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Supplier;

/** Runs the CALLs of a connection, and keeps the procedures that it called last. */
final class Procedures {
  private static final int MAX_KEPT = 64;
  private static final Variable SQL_MODE = new Variable(Variable.Scope.SESSION, "sql_mode");

  private final Services services;
  private final SessionState state;
  private final Statements statements;
  private final ReadStatements reads;
  private final SequencedMap<Statement.TableName, CompiledProcedure> kept =
      new LinkedHashMap<>(0, 0.75f, true);

  Procedures(Services services, SessionState state, Statements statements, ReadStatements reads) {
    this.services = services;
    this.state = state;
    this.statements = statements;
    this.reads = reads;
  }

  /** The row count and the conditions of a CALL are those of the last statement that it ran. */
  Completion call(ProgramStatement.Call call, Request request) {
    ProcedureSchema procedure = call.procedure();
    List<Literal> arguments =
        procedure.parameters().isEmpty() ? List.of() : reads.evaluate(call.arguments(), request);
    checkRecursion(procedure);
    request.exchange().allowSeveralResults();
    state.diagnostics = Diagnostics.NONE;
    List<Literal> results;
    try {
      results = within(procedure, () -> run(procedure, arguments, request));
    } catch (SqlException failure) {
      state.diagnostics.copyTo(request.warnings(), failure.condition());
      throw failure;
    }
    state.diagnostics.copyTo(request.warnings(), null);
    deliver(call, results, request);
    return new Completion(Math.max(state.diagnostics.rowCount(), 0), "");
  }

  private void checkRecursion(ProcedureSchema procedure) {
    int runs = 0;
    for (Frame frame = state.frame; frame != null; frame = frame.caller) {
      runs += nameOf(frame.procedure).equals(nameOf(procedure)) ? 1 : 0;
    }
    if (runs > 0 && runs > state.variables.recursionDepth()) {
      throw new SqlException(
          ErrorCode.PROCEDURE_RECURSION,
          "Recursive limit %d (as set by the max_sp_recursion_depth variable) was exceeded for routine %s"
              .formatted(state.variables.recursionDepth(), procedure.name()));
    }
  }

  /** Does work in the database, the {@code sql_mode} and the security of a procedure. */
  private <T> T within(ProcedureSchema procedure, Supplier<T> work) {
    Frame caller = state.frame;
    String database = state.database;
    SqlMode mode = state.sqlMode();
    Account definer = state.identity.definer;
    try {
      if (procedure.traits().security() == Security.DEFINER) {
        state.identity.definer = procedure.definer();
        state
            .user()
            .require(
                Need.of(
                    Privilege.EXECUTE, Level.ofProcedure(procedure.database(), procedure.name())));
      }
      state.database = procedure.database();
      setMode(procedure.sqlMode());
      return work.get();
    } finally {
      state.identity.definer = definer;
      state.frame = caller;
      state.database = database;
      setMode(mode);
    }
  }

  private void setMode(SqlMode mode) {
    if (!state.sqlMode().equals(mode)) {
      state.assign(SQL_MODE, Literals.of(mode.toString()), new Warnings());
    }
  }

  /** Gives the parameters' last values. */
  private List<Literal> run(ProcedureSchema procedure, List<Literal> arguments, Request request) {
    CompiledProcedure compiled = compiled(procedure);
    List<Variable> parameters = compiled.program().parameters();
    Bindings none = new Bindings(List.of(), List.of(), 0, state.timeZone());
    try (QueryContext context =
        services
            .executor()
            .newContext(none, state.variables.executionOptions(false), request.warnings())) {
      Frame frame =
          new Frame(procedure, compiled.program(), state, context.memory(), services.wallClock());
      for (int index = 0; index < parameters.size(); index++) {
        frame.set(parameters.get(index), arguments.get(index), request.warnings());
      }
      state.frame = frame;
      new ProcedureRun(compiled, frame, state, statements, request.exchange()).run();
      return parameters.stream().map(frame::get).toList();
    }
  }

  private void deliver(ProgramStatement.Call call, List<Literal> results, Request request) {
    List<ResultColumn> columns = new ArrayList<>();
    List<Value> row = new ArrayList<>();
    for (ProgramStatement.Output output : call.outputs()) {
      Literal value = results.get(output.parameter());
      if (output.variable() != null) {
        state.assign(output.variable(), value, request.warnings());
      } else if (!request.using().isEmpty()) {
        state.assign(request.using().get(output.placeholder()), value, request.warnings());
      } else {
        columns.add(
            ResultColumn.of(
                call.procedure().parameters().get(output.parameter()).name(), value.type()));
        row.add(value.value());
      }
    }
    if (!columns.isEmpty()) {
      request.exchange().sendOutputs(columns, new Report(columns, List.of(row)).stream());
    }
  }

  private CompiledProcedure compiled(ProcedureSchema procedure) {
    CompiledProcedure known = kept.get(nameOf(procedure));
    if (known != null && known.schema().equals(procedure)) {
      return known;
    }
    CompiledProcedure compiled = new CompiledProcedure(procedure, services.planner(), state);
    services.prepared().reserve(procedure.body());
    kept.put(nameOf(procedure), compiled);
    if (known != null) {
      free(known);
    } else if (kept.size() > MAX_KEPT) {
      free(requireNonNull(kept.pollFirstEntry()).getValue());
    }
    return compiled;
  }

  private static Statement.TableName nameOf(ProcedureSchema procedure) {
    return new Statement.TableName(procedure.database(), procedure.name());
  }

  private void free(CompiledProcedure compiled) {
    services.prepared().free(compiled.schema().body());
  }

  void close() {
    kept.values().forEach(this::free);
    kept.clear();
  }
}
