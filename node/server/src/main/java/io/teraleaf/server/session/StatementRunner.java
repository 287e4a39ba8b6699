package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.expression.AssignedVariables;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.ConnectionLocks;
import io.teraleaf.execution.expression.SessionLink;
import io.teraleaf.execution.profile.StatementProfile;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.server.admission.Admission;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.optimizer.Estimates;
import io.teraleaf.sql.plan.Query;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a connection's reads and writes share: each runs in a context of its own, within reach of
 * KILL, and in its turn if it is heavy.
 */
final class StatementRunner {
  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;
  private final ConnectionLocks namedLocks;
  private final Admission admission;
  private @Nullable AssignedVariables assigning;

  StatementRunner(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation,
      ConnectionLocks namedLocks,
      Admission admission) {
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;
    this.namedLocks = namedLocks;
    this.admission = admission;
  }

  /** Runs a statement whose expressions assign these variables. */
  void assigning(AssignedVariables variables, Runnable statement) {
    assigning = variables;
    try {
      statement.run();
    } finally {
      assigning = null;
    }
  }

  <T> Attempts<T> attempts(
      Request request, boolean profile, BiFunction<StatementScope, QueryContext, T> work) {
    return new Attempts<>(request, profile, work);
  }

  /** See {@link Admission#begin}. */
  void admit(Query query, QueryContext context) {
    admission.begin(query, () -> stop(context));
  }

  /** See {@link Admission#pass}. */
  void pass() {
    admission.pass();
  }

  /** Needs neither a transaction nor operators, which would cost a procedure's loop the most. */
  List<Value> compute(List<Expression> expressions, Request request) {
    SessionLink link = new SessionLink(namedLocks, assigning);
    List<Value> row = new ArrayList<>(expressions.size());
    try (QueryContext context = newContext(request, false, link)) {
      cancellation.during(
          () -> stop(context),
          () -> {
            expressions.forEach(expression -> row.add(context.constant(expression)));
            return row;
          });
    }
    link.lastInsertId().ifPresent(id -> state.lastInsertId = id);
    return row;
  }

  private QueryContext newContext(Request request, boolean profile, SessionLink link) {
    long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, services.wallClock().instant());
    Bindings bindings =
        new Bindings(
            request.parameters(),
            List.of(),
            nowMicros,
            state.timeZone(),
            state.dateOrder(),
            state.sqlMode(),
            link);
    return services
        .executor()
        .newContext(bindings, state.variables.executionOptions(profile), request.warnings());
  }

  /** A statement that starts again after the queue gets what SET TRANSACTION chose for it. */
  <T> T runAdmitted(Attempts<T> attempts, BooleanSupplier repeatable) {
    SessionVariables chosen = state.variables;
    return admission.run(() -> {
      if (!transaction.isOpen()) {
        state.variables = chosen;
      }
      return transaction.run(attempts, repeatable);
    });
  }

  private static void stop(QueryContext context) {
    requireNonNull(context.bindings().session()).interrupt();
    context.cancel();
  }

  /** Starts a query. One that is profiled leaves its profile in the session when it ends. */
  BatchStream start(Query query, StatementScope scope, QueryContext context) {
    if (!context.options().profile()) {
      return scope.query(query, context);
    }
    long startNanos = System.nanoTime();
    ResultStream rows = scope.query(query, context);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        Batch batch = rows.next();
        if (batch == null) {
          long elapsedNanos = System.nanoTime() - startNanos;
          Estimates estimates = Estimates.of(state, context.bindings().parameters());
          state.profile = StatementProfile.of(query, rows.profile(), elapsedNanos, estimates);
        }
        return batch;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  /** Runs a statement, each time afresh, and where KILL and the loss of the client can reach it. */
  final class Attempts<T> implements Function<StatementScope, T> {
    private final Request request;
    private final boolean profile;
    private final BiFunction<StatementScope, QueryContext, T> work;
    private @Nullable SessionLink latest;

    private Attempts(
        Request request, boolean profile, BiFunction<StatementScope, QueryContext, T> work) {
      this.request = request;
      this.profile = profile;
      this.work = work;
    }

    @Override
    public T apply(StatementScope scope) {
      if (latest != null) {
        request.warnings().clear();
        Optional.ofNullable(assigning).ifPresent(AssignedVariables::clear);
      }
      SessionLink link = new SessionLink(namedLocks, assigning);
      latest = link;
      try (QueryContext context = newContext(request, profile, link)) {
        return cancellation.during(
            () -> {
              stop(context);
              scope.cancel();
            },
            () -> work.apply(scope, context));
      }
    }

    /** Gives the session the argument of LAST_INSERT_ID, and tells whether there was one. */
    boolean keepInsertId() {
      OptionalLong given = requireNonNull(latest).lastInsertId();
      if (given.isPresent()) {
        state.lastInsertId = given.getAsLong();
      }
      return given.isPresent();
    }
  }
}
