package io.teraleaf.server.session;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.ProfileJson;
import io.teraleaf.execution.profile.ProfileText;
import io.teraleaf.mysql.handler.Argument;
import io.teraleaf.mysql.handler.ColumnKeys;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.mysql.handler.Failures;
import io.teraleaf.mysql.handler.PreparedHandler;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.handler.SessionStatus;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.server.metrics.StatementKind;
import io.teraleaf.server.process.ClientProcess;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.sql.PreparedStatement;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.StatementSplitter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** One connection: plans each statement and hands it to the part that runs its kind. */
final class Session implements SessionHandler {
  /** Stands for a statement that gave rows, whose reply carries no count. */
  private static final Completion ROWS_SENT = new Completion(Diagnostics.NO_ROW_COUNT, "");

  private final Services services;
  private final SessionState state;

  private final Cancellation cancellation = new Cancellation();
  private final SessionTransaction transaction;
  private final Definitions definitions;

  private final TableDefinitions tables;
  private final ClusterStatements cluster;
  private final DataStatements data;
  private final SessionProcess process;

  /** Unlike the diagnostics, this is zero while a statement runs and after SHOW WARNINGS. */
  private long repliedWarnings;

  Session(Services services, SessionState state) {
    this.services = services;
    this.state = state;

    transaction = new SessionTransaction(services.aggregator(), state, cancellation::isCancelled);
    definitions = new Definitions(services, state, transaction, cancellation);

    cluster = new ClusterStatements(services.aggregator().directory(), transaction, cancellation);
    data = new DataStatements(services, state, transaction, cancellation);
    tables = new TableDefinitions(services.aggregator(), state.temporaryTables, transaction, data);
    process =
        new SessionProcess(state.client(), state, cancellation, transaction::isWaitingForLock);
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
  public Iterator<String> split(String text) {
    return new StatementSplitter(text, state.sqlMode());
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
    boolean succeeded = false;
    repliedWarnings = 0;
    process.began(command, sql, startNanos);
    try {
      PlannedStatement planned = planUnderLease(plan);
      kind = StatementKind.of(planned.statement());
      cancellation.check();
      Completion completion =
          run(planned.statement(), new Request(planned.parameters(), warnings, exchange), false);
      if (!(planned.statement() instanceof Statement.ShowWarnings)) {
        state.diagnostics =
            diagnose(warnings, completion.rowCount(state.client().countsFoundRows()));
        repliedWarnings = state.diagnostics.count();
      }
      succeeded = true;
      return completion;
    } catch (RuntimeException | Error thrown) {
      SqlException failure = Failures.forClient(thrown);
      state.diagnostics = diagnose(warnings, Diagnostics.NO_ROW_COUNT).withError(failure);
      services.metrics().statementFailed(failure.code());
      throw failure;
    } finally {
      long endNanos = System.nanoTime();
      process.ended(endNanos);
      services.metrics().statementEnded(kind, succeeded, endNanos - startNanos);
    }
  }

  /** Without a lease the catalog may be out of date, which only a few statements can do with. */
  private PlannedStatement planUnderLease(Supplier<PlannedStatement> plan) {
    Directory directory = services.aggregator().directory();
    if (!directory.holdsLease()) {
      try {
        PlannedStatement planned = plan.get();
        if (needsNoCatalog(planned.statement())) {
          return planned;
        }
      } catch (SqlException _) {
        // It fails again below, unless a newer catalog has what it names.
      }
      directory.awaitLease();
    }
    return plan.get();
  }

  /** A commit waits for the lease by itself, so that its failure ends the transaction. */
  private static boolean needsNoCatalog(Statement statement) {
    return statement instanceof Statement.Commit
        || statement instanceof Statement.Rollback
        || statement instanceof Statement.ShowWarnings
        || statement instanceof Statement.ShowProcessList;
  }

  private Diagnostics diagnose(Warnings warnings, long rowCount) {
    return Diagnostics.of(warnings, rowCount, state.variables.keepsNotes());
  }

  private Completion run(Statement statement, Request request, boolean profile) {
    Warnings warnings = request.warnings();
    return switch (statement) {
      case Statement.Select select -> {
        data.select(select, request, profile);
        yield ROWS_SENT;
      }
      case Statement.Insert insert -> data.insert(insert, request, profile);
      case Statement.Change change -> data.change(change, request, profile);
      case Statement.ChangeSeveral several -> data.change(several, request, profile);
      case Statement.LoadData load -> data.load(load, request);
      case Statement.Profile(Statement profiled) -> run(profiled, request, true);
      case Statement.CreateDatabase create -> definitions.createDatabase(create, warnings);
      case Statement.DropDatabase drop -> definitions.dropDatabase(drop, warnings);
      case Statement.CreateTable create -> tables.create(create, request);
      case Statement.DropTables drop -> tables.drop(drop, warnings);
      case Statement.CreateIndex create -> definitions.createIndex(create, warnings);
      case Statement.AlterIndex alter -> definitions.alterIndex(alter, warnings);
      case Statement.BuildIndex build -> definitions.buildIndex(build, warnings);
      case Statement.DropIndex drop -> definitions.dropIndex(drop, warnings);
      case Statement.DefineObject define ->
          done(() -> new ObjectDefinitions(services, transaction).run(define, warnings));
      case Statement.Truncate(TableSchema table) -> definitions.truncate(table);
      case Statement.Optimize optimize -> send(definitions.optimize(optimize), request);
      case Statement.Use(String database) -> done(() -> useDatabase(database));
      case Statement.SetVariables set -> done(() -> setVariables(set, request));
      case Statement.Begin begin -> done(() -> transaction.begin(begin, warnings));
      case Statement.Savepoint(String name) -> done(() -> transaction.savepoint(name));
      case Statement.RollbackToSavepoint(String name) -> done(() -> transaction.rollbackTo(name));
      case Statement.ReleaseSavepoint(String name) -> done(() -> transaction.release(name));
      case Statement.Commit _ -> done(transaction::commit);
      case Statement.Rollback _ -> done(transaction::rollback);
      case Statement.Analyze analyze -> send(definitions.analyze(analyze), request);
      case Statement.Explain explain ->
          send(Report.lines("EXPLAIN", data.explain(explain, request)), request);
      case Statement.ShowProfile(boolean json) ->
          send(Report.lines("PROFILE", profileLines(json)), request);
      case Statement.ShowWarnings show -> send(Report.warnings(state.diagnostics, show), request);
      case Statement.Administer administer -> done(() -> cluster.run(administer, warnings));
      case Statement.Backup backup -> send(backups().backUp(backup, warnings), request);
      case Statement.Restore restore -> send(backups().restore(restore, warnings), request);
      case Statement.ShowBackups show -> send(backups().list(show, warnings), request);
      case Statement.DropBackup drop -> send(backups().drop(drop, warnings), request);
      case Statement.ShowProcessList(boolean full) ->
          send(Report.processes(services.processes().entries(), full), request);
      case Statement.Kill kill -> done(() -> kill(kill, request));
    };
  }

  private BackupStatements backups() {
    return new BackupStatements(services, state, transaction, cancellation);
  }

  private static Completion done(Runnable action) {
    action.run();
    return Completion.NONE;
  }

  private static Completion send(Report report, Request request) {
    report.send(request.exchange());
    return ROWS_SENT;
  }

  private List<String> profileLines(boolean json) {
    OperatorProfile profile = state.profile;
    if (profile == null) {
      return List.of();
    }
    return json ? List.of(ProfileJson.of(profile)) : ProfileText.lines(profile);
  }

  private void kill(Statement.Kill kill, Request request) {
    Value id = data.evaluate(kill.connection(), request).getFirst().value();
    // MySQL reads NULL as 0, which no connection has.
    ClientProcess target =
        services.processes().require(id instanceof Value.OfLong(long value) ? value : 0);
    if (kill.queryOnly()) {
      target.killQuery();
    } else {
      target.killConnection();
    }
    cancellation.check();
  }

  private void setVariables(Statement.SetVariables set, Request request) {
    if (transaction.isOpen()
        && set.targets().stream()
            .anyMatch(target -> target.variable().scope() == Variable.Scope.NEXT_TRANSACTION)) {
      throw new SqlException(
          ErrorCode.TRANSACTION_IN_PROGRESS,
          "Transaction characteristics can't be changed while a transaction is in progress");
    }
    var values = data.evaluate(set.values(), request);
    SessionVariables changed = state.variables.with(set.targets(), values, request.warnings());
    if (transaction.isOpen() && changed.autocommit() && !state.variables.autocommit()) {
      transaction.commit();
    }
    state.variables = changed;
  }

  @Override
  public void useDatabase(String database) {
    state.database =
        SystemTable.isDatabase(database)
            ? SystemTable.DATABASE
            : services.aggregator().catalog().requireDatabase(database).name();
  }

  @Override
  public List<ResultColumn> columnsOf(String table) {
    String database = state.database;
    if (database == null) {
      throw new SqlException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
    }
    return state
        .temporaryTable(database, table)
        .or(() -> state.table(database, table))
        .or(() -> state.objects(database).view(table).map(ViewSchema::asTable))
        .orElseThrow(() -> Catalog.noSuchTable(database, table))
        .columns()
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
        state.database, state.variables.autocommit(), transaction.isOpen(), repliedWarnings);
  }

  @Override
  public Timeouts timeouts() {
    return state.variables.timeouts();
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
      return Session.this.execute(
          "Execute", statement.sql(), () -> statement.plan(literals, state), exchange);
    }

    @Override
    public void close() {
      services.prepared().release(statement.sql());
    }
  }
}
