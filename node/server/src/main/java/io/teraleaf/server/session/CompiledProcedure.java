package io.teraleaf.server.session;

import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.sql.Planner;
import io.teraleaf.sql.PreparedStatement;
import io.teraleaf.sql.binder.ProcedureBinder;
import io.teraleaf.sql.program.Fragment;
import io.teraleaf.sql.program.Program;
import io.teraleaf.sql.statement.PlannedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A procedure as one connection runs it, with the plans of its statements. */
final class CompiledProcedure {
  private final ProcedureSchema schema;
  private final Planner planner;
  private final SessionState state;
  private final Program program;
  private final @Nullable PreparedStatement[] statements;

  CompiledProcedure(ProcedureSchema schema, Planner planner, SessionState state) {
    this.schema = schema;
    this.planner = planner;
    this.state = state;
    program = ProcedureBinder.compile(schema, state);
    statements = new PreparedStatement[program.fragments().size()];
  }

  ProcedureSchema schema() {
    return schema;
  }

  Program program() {
    return program;
  }

  PlannedStatement plan(Fragment fragment) {
    PreparedStatement statement = statements[fragment.id()];
    if (statement == null) {
      statement = planner.prepare(fragment, schema);
      statements[fragment.id()] = statement;
    }
    return statement.plan(
        fragment.counts().isEmpty()
            ? List.of()
            : fragment.counts().stream().map(state::variable).toList(),
        state);
  }
}
