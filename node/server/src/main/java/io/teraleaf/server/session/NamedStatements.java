package io.teraleaf.server.session;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.PreparedStatement;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The statements that a connection has prepared by PREPARE. */
final class NamedStatements {
  private final Services services;
  private final SessionState state;
  private final Statements statements;
  private final Map<String, PreparedStatement> byName = new HashMap<>();

  NamedStatements(Services services, SessionState state, Statements statements) {
    this.services = services;
    this.state = state;
    this.statements = statements;
  }

  Completion run(ProgramStatement.Dynamic statement, Request request) {
    switch (statement) {
      case ProgramStatement.Prepare prepare -> prepare(prepare, request);
      case ProgramStatement.Deallocate(String name) -> {
        find(name, "DEALLOCATE PREPARE");
        drop(name);
      }
      case ProgramStatement.Execute execute -> {
        PreparedStatement prepared = find(execute.name(), "EXECUTE");
        List<Literal> arguments = execute.arguments().stream().map(state::variable).toList();
        Supplier<PlannedStatement> planner = () -> prepared.plan(arguments, state);
        state.workload.executes(prepared, arguments);
        PlannedStatement planned = statements.plan(planner);
        state.workload.planned(planned);
        return statements.runAfresh(
            planned,
            planner,
            parameters ->
                new Request(
                    parameters, request.warnings(), request.exchange(), execute.arguments()));
      }
    }
    return Completion.NONE;
  }

  /** Any statement of that name is gone, even if this fails. */
  private void prepare(ProgramStatement.Prepare prepare, Request request) {
    Literal text = statements.reads().evaluate(prepare.text(), request).getFirst();
    drop(prepare.name());
    String sql = text.value().isNull() ? "NULL" : ValueText.of(text.type(), text.value());
    PreparedStatement prepared = services.planner().prepare(sql, state);
    Statement statement =
        prepared
            .plan(Collections.nCopies(prepared.placeholderCount(), Literals.NULL), state)
            .statement();
    if (statement instanceof Statement.Procedural(ProgramStatement.Dynamic _)
        || statement instanceof Statement.Procedural(ProgramStatement.Raise _)
        || statement instanceof Statement.LoadData
        || statement instanceof Statement.LockTables
        || statement instanceof Statement.Use
        || Diagnostics.outlast(statement)) {
      throw new SqlException(ErrorCode.NOT_PREPARABLE, "This statement cannot be prepared");
    }
    services.prepared().acquire(sql);
    byName.put(prepare.name(), prepared);
  }

  private PreparedStatement find(String name, String command) {
    PreparedStatement prepared = byName.get(name);
    if (prepared == null) {
      throw new SqlException(
          ErrorCode.UNKNOWN_PREPARED_STATEMENT,
          "Unknown prepared statement handler (" + name + ") given to " + command);
    }
    return prepared;
  }

  private void drop(String name) {
    PreparedStatement dropped = byName.remove(name);
    if (dropped != null) {
      services.prepared().release(dropped.sql());
    }
  }

  void close() {
    List.copyOf(byName.keySet()).forEach(this::drop);
  }
}
