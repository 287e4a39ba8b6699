package io.teraleaf.server.session;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.profile.ProfileJson;
import io.teraleaf.execution.profile.ProfileText;
import io.teraleaf.execution.profile.StatementProfile;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.server.admission.Admission;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.AccountStatement;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.TableUse;
import java.util.List;

/** Hands a planned statement to the part that runs its kind. */
final class StatementSwitch {
  /** Stands for a statement that gave rows, whose reply carries no count. */
  private static final Completion ROWS_SENT = new Completion(Diagnostics.NO_ROW_COUNT, "");

  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;
  private final SessionLocks locks;
  private final Admission admission;
  private final ReadStatements reads;
  private final WriteStatements writes;
  private final Definitions definitions;
  private final TableDefinitions tables;
  private final ClusterStatements cluster;
  private final Procedures procedures;
  private final NamedStatements named;

  /** {@code statements} runs the statements within a CALL or an EXECUTE. */
  StatementSwitch(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation,
      Statements statements,
      Admission admission) {
    this.admission = admission;
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;
    locks = statements.locks();
    reads = statements.reads();
    writes = statements.writes();
    definitions = new Definitions(services, state, transaction, cancellation);
    cluster = new ClusterStatements(services.aggregator().directory(), transaction, cancellation);
    tables = new TableDefinitions(services.aggregator(), state, transaction, writes, cancellation);
    procedures = new Procedures(services, state, statements, reads);
    named = new NamedStatements(services, state, statements);
  }

  Completion run(Statement statement, Request request) {
    return run(statement, request, false);
  }

  private Completion run(Statement statement, Request request, boolean profile) {
    Warnings warnings = request.warnings();
    return switch (statement) {
      case Statement.Select select -> {
        reads.select(select, request, profile);
        yield ROWS_SENT;
      }
      case Statement.Insert insert -> writes.insert(insert, request, profile);
      case Statement.Change change -> writes.change(change, request, profile);
      case Statement.ChangeSeveral several -> writes.change(several, request, profile);
      case Statement.LoadData load -> writes.load(load, request);
      case Statement.Profile(Statement profiled) -> run(profiled, request, true);
      case Statement.CreateDatabase create -> definitions.createDatabase(create, warnings);
      case Statement.Warned warned -> {
        Completion completion = run(warned.statement(), request, profile);
        warned.warnings().forEach(text -> warnings.warn(ErrorCode.BAD_TABLE_OPTION, text));
        yield completion;
      }
      case Statement.SetDatabaseCollation set -> done(() -> definitions.setCollation(set));
      case Statement.DropDatabase drop -> definitions.dropDatabase(drop, warnings);
      case Statement.CreateTable create -> tables.create(create, request);
      case Statement.ReplaceTable replace -> tables.replace(replace.create(), request);
      case Statement.DropTables drop -> tables.drop(drop, warnings);
      case Statement.AlterTables alter ->
          admission.exempting(() ->
              new Alterations(services, state, transaction, reads, writes, request)
                  .run(alter, definitions));
      case Statement.CreateIndex create -> definitions.createIndex(create, warnings);
      case Statement.AlterIndex alter -> definitions.alterIndex(alter, warnings);
      case Statement.BuildIndex build -> definitions.buildIndex(build, warnings);
      case Statement.DropIndex drop -> definitions.dropIndex(drop, warnings);
      case Statement.DefineObject define ->
          done(() ->
              new ObjectDefinitions(services, state.user(), transaction).run(define, warnings));
      case Statement.Truncate(TableSchema table) -> definitions.truncate(table);
      case Statement.Optimize optimize -> send(definitions.optimize(optimize), request);
      case Statement.Use(String database) -> done(() -> state.use(database));
      case Statement.SetVariables set -> done(() -> setVariables(set, request));
      case Statement.Begin begin ->
          done(() -> {
            locks.leaveTables();
            transaction.begin(begin, warnings);
          });
      case Statement.LockTables(List<TableUse> wanted) -> done(() -> locks.lock(wanted));
      case Statement.UnlockTables _ -> done(locks::unlock);
      case Statement.Flush(boolean locksEverything) -> done(() -> locks.flush(locksEverything));
      case Statement.FlushWorkload _ -> done(services.workload()::clear);
      case Statement.Savepoint(String name) -> done(() -> transaction.savepoint(name));
      case Statement.RollbackToSavepoint(String name) -> done(() -> transaction.rollbackTo(name));
      case Statement.ReleaseSavepoint(String name) -> done(() -> transaction.release(name));
      case Statement.Commit _ -> done(transaction::commit);
      case Statement.Rollback _ -> done(transaction::rollback);
      case Statement.Analyze analyze -> send(definitions.analyze(analyze), request);
      case Statement.Explain explain ->
          send(Report.lines("EXPLAIN", reads.explain(explain, request)), request);
      case Statement.ShowProfile(boolean json) ->
          send(Report.lines("PROFILE", profileLines(json)), request);
      case Statement.ShowWarnings show -> send(Report.warnings(state.diagnostics, show), request);
      case Statement.Administer administer -> done(() -> cluster.run(administer, warnings));
      case Statement.Backup backup -> send(backups().backUp(backup, warnings), request);
      case Statement.Restore restore -> send(backups().restore(restore, warnings), request);
      case Statement.ShowBackups show -> send(backups().list(show, warnings), request);
      case Statement.DropBackup drop -> send(backups().drop(drop, warnings), request);
      case Statement.ShowProcessList(boolean full) ->
          send(Report.processes(services.processes().visibleTo(state.user()), full), request);
      case Statement.AboutAccounts(AccountStatement.Change change) ->
          done(() -> accounts().change(change, warnings));
      case Statement.AboutAccounts(AccountStatement.Show show) ->
          send(accounts().show(show), request);
      case Statement.Kill kill -> done(() -> kill(kill, request));
      case Statement.Procedural(ProgramStatement program) -> run(program, request);
    };
  }

  private Completion run(ProgramStatement statement, Request request) {
    return switch (statement) {
      case ProgramStatement.Call call -> procedures.call(call, request);
      case ProgramStatement.Do(Query values) -> done(() -> reads.evaluate(values, request));
      case ProgramStatement.SelectInto into ->
          new VariableQueries(state, reads).selectInto(into, request);
      case ProgramStatement.SelectAssigning assigning -> {
        new VariableQueries(state, reads).selectAssigning(assigning, request);
        yield ROWS_SENT;
      }
      case ProgramStatement.Raise raise ->
          done(() -> new ConditionStatements(state, reads).raise(raise, request));
      case ProgramStatement.Get get ->
          done(() -> new ConditionStatements(state, reads).get(get, request));
      case ProgramStatement.Dynamic dynamic -> named.run(dynamic, request);
    };
  }

  private AccountStatements accounts() {
    return new AccountStatements(services.aggregator(), state, transaction);
  }

  private BackupStatements backups() {
    return new BackupStatements(services, state, transaction, cancellation);
  }

  private static Completion done(Runnable action) {
    action.run();
    return Completion.NONE;
  }

  private Completion send(Report report, Request request) {
    report.send(request.exchange());
    state.workload.returned(report.rows().size());
    return ROWS_SENT;
  }

  private List<String> profileLines(boolean json) {
    StatementProfile profile = state.profile;
    if (profile == null) {
      return List.of();
    }
    return json ? List.of(ProfileJson.of(profile)) : ProfileText.lines(profile);
  }

  private void kill(Statement.Kill kill, Request request) {
    Value id = reads.evaluate(kill.connection(), request).getFirst().value();
    // MySQL reads NULL as 0, which no connection has.
    long connection = id instanceof Value.OfLong(long value) ? value : 0;
    services.clusterProcesses().kill(kill.aggregator(), connection, kill.queryOnly(), state.user());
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
    var values = reads.evaluate(set.values(), request);
    SessionVariables changed = state.variables.with(set.targets(), values, request.warnings());
    List<CatalogChange> globals =
        state.variables.globalChanges(set.targets(), values, request.warnings());
    if (!globals.isEmpty()) {
      services.aggregator().change(_ -> globals);
    }
    if (transaction.isOpen() && changed.autocommit() && !state.variables.autocommit()) {
      transaction.commit();
    }
    state.variables = changed;
  }

  void close() {
    procedures.close();
    named.close();
  }
}
