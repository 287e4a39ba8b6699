package io.teraleaf.server.variable;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.mysql.handler.Encodings;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.server.admission.Limit;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.CharacterSets;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What the variables of one connection ask for. Immutable, so a SET that fails changes nothing. */
public final class SessionVariables {

  private final VariableValues values;

  // What every statement asks for is worked out once.
  private final boolean autocommit;
  private final boolean foreignKeyChecks;
  private final boolean keepsNotes;
  private final boolean tracksWorkload;
  private final long ownSlowMicros;
  private final boolean safeUpdates;
  private final boolean choseNextTransaction;
  private final boolean repeatable;
  private final boolean readOnly;
  private final SqlMode sqlMode;
  private final String timeZone;
  private final DateOrder dateOrder;
  private final OptimizerRules optimizerRules;
  private final long selectLimit;
  private final long insertId;
  private final long timeLimitMillis;
  private final Duration lockWait;
  private final ExecutionOptions options;
  private final Timeouts timeouts;
  private final Timeouts timeoutsInTransaction;
  private final Encodings encodings;

  public SessionVariables(SystemVariables declared) {
    this(new VariableValues(declared, Map.of()));
  }

  private SessionVariables(VariableValues values) {
    this.values = values;
    autocommit = values.isOn(SystemVariables.AUTOCOMMIT);
    foreignKeyChecks = values.isOn(SystemVariables.FOREIGN_KEY_CHECKS);
    safeUpdates = values.isOn(SystemVariables.SAFE_UPDATES);
    keepsNotes = values.isOn(SystemVariables.NOTES);
    tracksWorkload = values.isOn(SystemVariables.TRACKING);
    ownSlowMicros =
        values.isSetInSession(SystemVariables.SLOW_TIME)
            ? values.number(SystemVariables.SLOW_TIME)
            : -1;
    choseNextTransaction = values.choseNextTransaction();
    repeatable =
        VariableValues.text(values.ofNextTransaction(SystemVariables.ISOLATION))
            .equals("REPEATABLE-READ");
    readOnly = values.ofNextTransaction(SystemVariables.READ_ONLY).equals(VariableValues.ON);
    sqlMode =
        SqlMode.parse(values.text(SystemVariables.SQL_MODE))
            .withConnectionCollation(
                CharacterSets.collation(values.text(SystemVariables.CONNECTION_COLLATION)));
    dateOrder = DateOrder.valueOf(values.text(SystemVariables.DATE_ORDER));
    timeZone = values.text(SystemVariables.TIME_ZONE);
    optimizerRules =
        OptimizerRules.parse(values.text(SystemVariables.OPTIMIZER_RULES)).orElseThrow();
    selectLimit = values.number(SystemVariables.SELECT_LIMIT);
    insertId = values.number(SystemVariables.INSERT_ID);
    timeLimitMillis = values.number(SystemVariables.TIME_LIMIT);
    // In SingleStore the second is the limit for row locks.
    lockWait =
        Duration.ofSeconds(
            Math.min(
                values.number(SystemVariables.LOCK_WAIT_TIMEOUT),
                values.number(SystemVariables.DEFINITION_WAIT_TIMEOUT)));
    options =
        new ExecutionOptions(
            values.isOn(SystemVariables.SIMD),
            CompileMode.valueOf(values.text(SystemVariables.COMPILE)),
            values.number(SystemVariables.MEMORY_LIMIT),
            false);
    encodings =
        new Encodings(
            values.characterSet(SystemVariables.CLIENT_CHARACTER_SET),
            values.characterSet(SystemVariables.RESULTS_CHARACTER_SET));
    timeouts =
        new Timeouts(
            values.seconds(SystemVariables.IDLE_TIMEOUT),
            values.seconds(SystemVariables.READ_TIMEOUT),
            values.seconds(SystemVariables.WRITE_TIMEOUT));
    Duration idleTransaction = values.seconds(SystemVariables.IDLE_TRANSACTION_TIMEOUT);
    timeoutsInTransaction =
        idleTransaction.isZero() ? timeouts : timeouts.idleAtMost(idleTransaction);
  }

  /** The variables of a client that has named its character set as it connected. */
  public SessionVariables speaking(CharacterSet set) {
    return set.needsTranscoding() ? new SessionVariables(values.speaking(set)) : this;
  }

  public Encodings encodings() {
    return encodings;
  }

  public Literal get(Variable variable) {
    return values.get(variable);
  }

  /** The rows of SHOW VARIABLES. */
  public Map<String, String> show(boolean global) {
    return values.show(global);
  }

  /** The variables after a SET that gives each target the value at its position. */
  public SessionVariables with(
      List<Statement.SetTarget> targets, List<Literal> given, Warnings warnings) {
    return new SessionVariables(values.with(targets, given, warnings));
  }

  /** The rest of such a SET: what it changes for the whole cluster. */
  public List<CatalogChange> globalChanges(
      List<Statement.SetTarget> targets, List<Literal> given, Warnings warnings) {
    return values.globalChanges(targets, given, warnings);
  }

  /** The variables once a transaction has used what SET TRANSACTION chose for it. */
  public SessionVariables withoutNextTransaction() {
    return choseNextTransaction ? new SessionVariables(values.withoutNextTransaction()) : this;
  }

  /** The next id to generate, or zero for the table's own. */
  public long insertId() {
    return insertId;
  }

  public SessionVariables withoutInsertId() {
    return new SessionVariables(values.withoutInsertId());
  }

  public SessionVariables forgetting(Variable variable) {
    return new SessionVariables(values.forgetting(variable));
  }

  public boolean autocommit() {
    return autocommit;
  }

  public boolean nextTransactionIsRepeatable() {
    return repeatable;
  }

  public boolean nextTransactionIsReadOnly() {
    return readOnly;
  }

  public boolean foreignKeyChecks() {
    return foreignKeyChecks;
  }

  public boolean safeUpdates() {
    return safeUpdates;
  }

  public boolean keepsNotes() {
    return keepsNotes;
  }

  public boolean tracksWorkload() {
    return tracksWorkload;
  }

  /** A statement that takes longer is logged as slow. */
  public long slowNanos() {
    return values.declared().slowNanos(ownSlowMicros);
  }

  public SqlMode sqlMode() {
    return sqlMode;
  }

  public DateOrder dateOrder() {
    return dateOrder;
  }

  public OptimizerRules optimizerRules() {
    return optimizerRules;
  }

  /** The share of each leaf's cores that this connection's index builds may take. */
  public int indexBuildCpuPercent() {
    return (int) values.number(SystemVariables.INDEX_BUILD_CPU);
  }

  public String timeZone() {
    return timeZone;
  }

  /** The most rows of a SELECT that has no LIMIT; {@link Long#MAX_VALUE} for all. */
  public long selectLimit() {
    return selectLimit;
  }

  /** How many runs of a procedure there may be within its first. */
  public long recursionDepth() {
    return values.number(SystemVariables.RECURSION_DEPTH);
  }

  /** How long a SELECT may take; zero for any time. */
  public long timeLimitMillis() {
    return timeLimitMillis;
  }

  /** How long a statement waits for one row lock, or for the writers of a table it changes. */
  public Duration lockWait() {
    return lockWait;
  }

  /** How long a heavy query waits for its turn. */
  public Duration queueWait() {
    return values.seconds(Limit.QUERY_QUEUE_TIMEOUT.variable());
  }

  /** How long a statement waits for a table lock. */
  public Duration tableWait() {
    return values.seconds(SystemVariables.DEFINITION_WAIT_TIMEOUT);
  }

  public ExecutionOptions executionOptions(boolean profile) {
    return profile
        ? new ExecutionOptions(options.simd(), options.compile(), options.memoryLimitBytes(), true)
        : options;
  }

  public Timeouts timeouts(boolean inTransaction) {
    return inTransaction ? timeoutsInTransaction : timeouts;
  }
}
