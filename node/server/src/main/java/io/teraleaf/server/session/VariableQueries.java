package io.teraleaf.server.session;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.expression.AssignedVariables;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ProgramStatement;
import java.util.ArrayList;
import java.util.List;

/** The queries that leave values in variables. */
final class VariableQueries {
  private final SessionState state;
  private final ReadStatements reads;

  VariableQueries(SessionState state, ReadStatements reads) {
    this.state = state;
    this.reads = reads;
  }

  /** Fails, with the first row assigned, if there is a second. */
  Completion selectInto(ProgramStatement.SelectInto into, Request request) {
    Query query = into.select().query();
    List<List<Literal>> rows = new ArrayList<>(2);
    reads.timed(
        into.select(),
        () ->
            rows.addAll(
                reads.read(
                    query,
                    request,
                    false,
                    stream -> firstTwo(new Cursor(stream, query.root().types())))));
    if (rows.isEmpty()) {
      request.warnings().warn(ErrorCode.NO_DATA, Cursor.NO_DATA);
      return Completion.NONE;
    }
    for (int column = 0; column < into.targets().size(); column++) {
      state.assign(into.targets().get(column), rows.getFirst().get(column), request.warnings());
    }
    if (rows.size() > 1) {
      throw new SqlException(ErrorCode.TOO_MANY_ROWS, "Result consisted of more than one row");
    }
    return new Completion(1, "");
  }

  private static List<List<Literal>> firstTwo(Cursor rows) {
    List<Literal> first = rows.next();
    if (first == null) {
      return List.of();
    }
    List<Literal> second = rows.next();
    return second == null ? List.of(first) : List.of(first, second);
  }

  void selectAssigning(ProgramStatement.SelectAssigning assigning, Request request) {
    List<Literal> starts = reads.evaluate(assigning.start().values(), request);
    state.variables = state.variables.with(assigning.start().targets(), starts, request.warnings());
    SessionVariables before = state.variables;
    AssignedVariables variables = new AssignedVariables(name -> before.get(named(name)));
    reads.select(assigning.select(), request, variables);
    variables
        .assigned()
        .forEach((name, value) -> state.assign(named(name), value, request.warnings()));
  }

  private static Variable named(String name) {
    return new Variable(Variable.Scope.USER, name);
  }
}
