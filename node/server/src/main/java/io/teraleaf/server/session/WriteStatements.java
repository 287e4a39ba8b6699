package io.teraleaf.server.session;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.server.write.ChosenId;
import io.teraleaf.server.write.WriteContext;
import io.teraleaf.server.write.Written;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.Statement;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The statements that write rows. */
final class WriteStatements {
  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final StatementRunner runner;

  WriteStatements(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      StatementRunner runner) {
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.runner = runner;
  }

  Completion insert(Statement.Insert insert, Request request, boolean profile) {
    boolean queries = insert.source() instanceof InsertSource.FromQuery;
    return write(
        request,
        profile,
        queries,
        () -> true,
        context -> services.writes().insert(insert, context));
  }

  /** The client sends its file only once. */
  Completion load(Statement.LoadData load, Request request) {
    AtomicBoolean unasked = new AtomicBoolean(true);
    return write(
        request,
        /* profile= */ false,
        /* queries= */ false,
        unasked::get,
        context -> {
          TableSchema _ = context.scope().writing(load.table());
          unasked.set(false);
          return services.writes().load(load, request.exchange(), context);
        });
  }

  Completion change(Statement.Change change, Request request, boolean profile) {
    return write(
        request, profile, true, () -> true, context -> services.writes().change(change, context));
  }

  Completion change(Statement.ChangeSeveral several, Request request, boolean profile) {
    return write(
        request, profile, true, () -> true, context -> services.writes().change(several, context));
  }

  /** {@code queries} tells whether the write begins with a query for its rows. */
  private Completion write(
      Request request,
      boolean profile,
      boolean queries,
      BooleanSupplier repeatable,
      Function<WriteContext, Written> writer) {
    transaction.requireWritable();
    long insertId = state.variables.insertId();
    ChosenId chosenId = insertId == 0 ? null : new ChosenId(insertId);
    StatementRunner.Attempts<Written> attempts =
        runner.attempts(
            request,
            profile,
            (scope, context) -> {
              Written written =
                  writer.apply(
                      new WriteContext(
                          scope,
                          context,
                          (query, inner) ->
                              new WatchedRows(
                                  runner.start(query, scope, inner),
                                  () -> runner.admit(query, context),
                                  runner::pass),
                          state.variables.foreignKeyChecks(),
                          chosenId));
              // A conflict that only the statement's end showed could not be retried.
              scope.flush();
              return written;
            });
    Written written;
    try {
      written =
          queries
              ? runner.runAdmitted(attempts, repeatable)
              : transaction.run(attempts, repeatable);
    } finally {
      if (chosenId != null && chosenId.isTaken()) {
        state.variables = state.variables.withoutInsertId();
      }
    }
    Completion completion = written.completion();
    services.metrics().wrote(completion.affectedRows());
    if (written.generatedId() != 0) {
      state.lastInsertId = written.generatedId();
    } else if (attempts.keepInsertId()) {
      return new Completion(
          completion.affectedRows(), completion.foundRows(), state.lastInsertId, completion.info());
    }
    return completion;
  }
}
