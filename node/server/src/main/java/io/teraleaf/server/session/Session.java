package io.teraleaf.server.session;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.mysql.handler.Argument;
import io.teraleaf.mysql.handler.ColumnKeys;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Encodings;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.mysql.handler.Failures;
import io.teraleaf.mysql.handler.PreparedHandler;
import io.teraleaf.mysql.handler.SessionStatus;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.server.metrics.StatementKind;
import io.teraleaf.server.process.ClientProcess;
import io.teraleaf.server.variable.SystemVariables;
import io.teraleaf.sql.PreparedStatement;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.StatementSplitter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One connection, as the protocol, the process list and the metrics see it. */
final class Session implements ScriptSession {
  private final Services services;
  private final SessionState state;

  private final Cancellation cancellation = new Cancellation();
  private final SessionTransaction transaction;
  private final Statements statements;
  private final SessionProcess process;

  /** Unlike the diagnostics, this is zero while a statement runs and after SHOW WARNINGS. */
  private long repliedWarnings;

  Session(Services services, SessionState state) {
    this.services = services;
    this.state = state;

    transaction = new SessionTransaction(services.aggregator(), state, cancellation::isCancelled);
    statements = new Statements(services, state, transaction, cancellation);
    process = new SessionProcess(state.client(), state, cancellation, statements::activity);
  }

  ClientProcess process() {
    return process;
  }

  @Override
  public void beginCommand() {
    cancellation.beginCommand();
    repliedWarnings = 0;
  }

  @Override
  public Completion execute(String sql, Exchange exchange) {
    return execute("Query", sql, () -> services.planner().plan(sql, state), exchange);
  }

  @Override
  public Completion execute(String sql, Consumer<Statement> admit, Exchange exchange) {
    return execute(
        "Query",
        sql,
        () -> {
          PlannedStatement planned = services.planner().plan(sql, state);
          admit.accept(planned.statement());
          return planned;
        },
        exchange);
  }

  @Override
  public List<Warnings.Entry> warnings() {
    return state.diagnostics.entries();
  }

  @Override
  public SqlMode sqlMode() {
    return state.sqlMode();
  }

  @Override
  public void killQuery() {
    process.killQuery();
  }

  @Override
  public Iterator<String> split(String text) {
    return new StatementSplitter(text, state::sqlMode, StatementParser::statementEnd);
  }

  @Override
  public PreparedHandler prepare(String sql) {
    try {
      services.aggregator().directory().awaitLease();
      PreparedStatement statement = services.planner().prepare(sql, state);
      services.prepared().acquire(sql);
      return new Prepared(statement);
    } catch (SqlException failure) {
      state.diagnostics = Diagnostics.NONE.withError(failure);
      throw failure;
    }
  }

  private Completion execute(
      String command, String sql, Supplier<PlannedStatement> plan, Exchange exchange) {
    long startNanos = System.nanoTime();
    Warnings warnings = new Warnings();
    StatementKind kind = StatementKind.INVALID;
    ErrorCode error = null;
    long rowsAffected = 0;
    repliedWarnings = 0;
    process.began(command, sql, startNanos);
    try {
      PlannedStatement planned = statements.plan(plan);
      state.workload.planned(planned);
      kind = StatementKind.of(planned.statement());
      Completion completion = statements.execute(planned, plan, warnings, exchange);
      if (!Diagnostics.outlast(planned.statement())) {
        repliedWarnings = state.diagnostics.count();
      }
      rowsAffected = Math.max(0, completion.affectedRows());
      return completion;
    } catch (RuntimeException | Error thrown) {
      SqlException failure = statements.failed(Failures.forClient(thrown), warnings);
      error = failure.code();
      services.metrics().statementFailed(error);
      throw failure;
    } finally {
      statements.locks().endStatement();
      long endNanos = System.nanoTime();
      process.ended(endNanos);
      services.metrics().statementEnded(kind, error == null, endNanos - startNanos);
      state.workload.ended(sql, endNanos - startNanos, endNanos, rowsAffected, error);
    }
  }

  @Override
  public void leaveOutOfWorkload() {
    state.assign(
        new Variable(Variable.Scope.SESSION, SystemVariables.TRACKING),
        Literals.of(0),
        new Warnings());
  }

  @Override
  public void useDatabase(String database) {
    state.use(database);
  }

  @Override
  public List<ResultColumn> columnsOf(String table) {
    String database = state.database;
    if (database == null) {
      throw new SqlException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
    }
    if (state.temporaryTable(database, table).isEmpty() && !SystemTable.isDatabase(database)) {
      state.identity.confirmed().require(Need.anyOn(Level.ofTable(database, table)));
    }
    return state
        .temporaryTable(database, table)
        .or(() -> state.table(database, table))
        .or(() -> state.objects(database).view(table).map(ViewSchema::asTable))
        .orElseThrow(() -> Catalog.noSuchTable(database, table))
        .declaredColumns()
        .stream()
        .map(column ->
            new ResultColumn(
                column.name(),
                column.type(),
                column.nullable(),
                new ResultColumn.Origin(database, table, table, column.name())))
        .toList();
  }

  @Override
  public ColumnKeys keysOf(ResultColumn.Origin column) {
    return state
        .temporaryTable(column.database(), column.table())
        .or(() -> state.table(column.database(), column.table()))
        .map(table -> KeyFlags.of(table, column.column()))
        .orElse(ColumnKeys.NONE);
  }

  @Override
  public SessionStatus status() {
    return new SessionStatus(
        state.database,
        state.variables.autocommit(),
        transaction.isOpen(),
        state.sqlMode().hasBackslashEscapes(),
        repliedWarnings);
  }

  @Override
  public Encodings encodings() {
    return state.variables.encodings();
  }

  @Override
  public Timeouts timeouts() {
    return state.variables.timeouts(transaction.isOpen());
  }

  @Override
  public void cancel() {
    cancellation.cancelSession();
  }

  @Override
  public void close() {
    try {
      transaction.rollback();
    } finally {
      statements.close();
      state.temporaryTables.dropAll();
      services.processes().remove(state.client().connectionId());
    }
  }

  private final class Prepared implements PreparedHandler {
    private final PreparedStatement statement;

    Prepared(PreparedStatement statement) {
      this.statement = statement;
    }

    @Override
    public int parameterCount() {
      return statement.placeholderCount();
    }

    @Override
    public List<ResultColumn> columns() {
      return statement.columns();
    }

    @Override
    public Completion execute(List<Argument> arguments, Exchange exchange) {
      List<Literal> literals = new ArrayList<>(arguments.size());
      for (Argument argument : arguments) {
        literals.add(new Literal(argument.value(), argument.type()));
      }
      state.workload.executes(statement, literals);
      return Session.this.execute(
          "Execute", statement.sql(), () -> statement.plan(literals, state), exchange);
    }

    @Override
    public void close() {
      services.prepared().release(statement.sql());
    }
  }
}
