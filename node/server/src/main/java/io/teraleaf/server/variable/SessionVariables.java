package io.teraleaf.server.variable;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.mysql.handler.Encodings;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.Literals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The variables of one connection. Immutable, so a SET that fails changes nothing. */
public final class SessionVariables {
  public static final int MAX_USER_VARIABLES = 4096;
  public static final long MAX_USER_VARIABLE_BYTES = 64L << 20;

  private static final Literal UNSET = new Literal(Value.NULL, SqlType.NULL);
  private static final Value ON = Value.of(1);

  private final SystemVariables declared;

  /** Keyed in the scope USER, SESSION or NEXT_TRANSACTION. */
  private final Map<Variable, Literal> assigned;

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
  private final long timeLimitMillis;
  private final Duration lockWait;
  private final ExecutionOptions options;
  private final Timeouts timeouts;
  private final Timeouts timeoutsInTransaction;
  private final Encodings encodings;

  public SessionVariables(SystemVariables declared) {
    this(declared, Map.of());
  }

  private SessionVariables(SystemVariables declared, Map<Variable, Literal> assigned) {
    this.declared = declared;
    this.assigned = assigned;
    autocommit = value(SystemVariables.AUTOCOMMIT).equals(ON);
    foreignKeyChecks = value(SystemVariables.FOREIGN_KEY_CHECKS).equals(ON);
    safeUpdates = value(SystemVariables.SAFE_UPDATES).equals(ON);
    keepsNotes = value(SystemVariables.NOTES).equals(ON);
    tracksWorkload = value(SystemVariables.TRACKING).equals(ON);
    ownSlowMicros =
        assigned.containsKey(inSession(SystemVariables.SLOW_TIME))
            ? number(SystemVariables.SLOW_TIME)
            : -1;
    choseNextTransaction = assigned.keySet().stream().anyMatch(SessionVariables::isForNext);
    repeatable = text(ofNextTransaction(SystemVariables.ISOLATION)).equals("REPEATABLE-READ");
    readOnly = ofNextTransaction(SystemVariables.READ_ONLY).equals(ON);
    sqlMode =
        SqlMode.parse(text(value(SystemVariables.SQL_MODE)))
            .withConnectionCollation(
                CharacterSets.collation(text(value(SystemVariables.CONNECTION_COLLATION))));
    dateOrder = DateOrder.valueOf(text(value(SystemVariables.DATE_ORDER)));
    timeZone = text(value(SystemVariables.TIME_ZONE));
    optimizerRules =
        OptimizerRules.parse(text(value(SystemVariables.OPTIMIZER_RULES))).orElseThrow();
    selectLimit = number(SystemVariables.SELECT_LIMIT);
    timeLimitMillis = number(SystemVariables.TIME_LIMIT);
    // In SingleStore the second is the limit for row locks.
    lockWait =
        Duration.ofSeconds(
            Math.min(
                number(SystemVariables.LOCK_WAIT_TIMEOUT),
                number(SystemVariables.DEFINITION_WAIT_TIMEOUT)));
    options =
        new ExecutionOptions(
            value(SystemVariables.SIMD).equals(ON),
            CompileMode.valueOf(text(value(SystemVariables.COMPILE))),
            number(SystemVariables.MEMORY_LIMIT),
            false);
    encodings =
        new Encodings(
            characterSet(SystemVariables.CLIENT_CHARACTER_SET),
            characterSet(SystemVariables.RESULTS_CHARACTER_SET));
    timeouts =
        new Timeouts(
            seconds(SystemVariables.IDLE_TIMEOUT),
            seconds(SystemVariables.READ_TIMEOUT),
            seconds(SystemVariables.WRITE_TIMEOUT));
    Duration idleTransaction = seconds(SystemVariables.IDLE_TRANSACTION_TIMEOUT);
    timeoutsInTransaction =
        idleTransaction.isZero() ? timeouts : timeouts.idleAtMost(idleTransaction);
  }

  /** The variables of a client that has named its character set as it connected. */
  public SessionVariables speaking(CharacterSet set) {
    if (!set.needsTranscoding()) {
      return this;
    }
    Map<Variable, Literal> changed = new HashMap<>(assigned);
    Stream.of(
            SystemVariables.CLIENT_CHARACTER_SET,
            SystemVariables.CONNECTION_CHARACTER_SET,
            SystemVariables.RESULTS_CHARACTER_SET)
        .forEach(name -> changed.put(inSession(name), Literals.of(set.sqlName())));
    return new SessionVariables(declared, changed);
  }

  public Encodings encodings() {
    return encodings;
  }

  private CharacterSet characterSet(String variable) {
    Value name = value(variable);
    return name.isNull()
        ? CharacterSet.BINARY
        : CharacterSet.valueOf(text(name).toUpperCase(Locale.ROOT));
  }

  public Literal get(Variable variable) {
    if (variable.scope() == Variable.Scope.USER) {
      return assigned.getOrDefault(variable, UNSET);
    }
    SystemVariable declaration = declared.get(variable.name());
    boolean global = variable.scope() == Variable.Scope.GLOBAL;
    return declaration.literal(global ? declared.global(declaration) : value(variable.name()));
  }

  /** The rows of SHOW VARIABLES. */
  public Map<String, String> show(boolean global) {
    Map<String, String> rows = new HashMap<>();
    for (SystemVariable variable : declared.all()) {
      rows.put(
          variable.name(),
          variable.show(global ? declared.global(variable) : value(variable.name())));
    }
    return rows;
  }

  /** The variables after a SET that gives each target the value at its position. */
  public SessionVariables with(
      List<Statement.SetTarget> targets, List<Literal> values, Warnings warnings) {
    Map<Variable, Literal> changed = new HashMap<>(assigned);
    for (int i = 0; i < targets.size(); i++) {
      Statement.SetTarget target = targets.get(i);
      Variable variable = target.variable();
      Literal given = values.get(i);
      switch (variable.scope()) {
        case USER -> changed.put(variable, asPlainValue(given));
        case DEFAULT, SESSION -> {
          if (variable.name().equals(SystemVariables.SLOW_LOG)) {
            throw new SqlException(
                ErrorCode.GLOBAL_VARIABLE,
                "Variable 'slow_query_log' is a GLOBAL variable and should be set with SET GLOBAL");
          }
          if (target.toDefault() && SystemVariables.isSetGlobally(variable.name())) {
            changed.remove(inSession(variable.name()));
          } else {
            changed.put(inSession(variable.name()), check(target, given, warnings));
          }
          if (variable.name().equals(SystemVariables.CONNECTION_CHARACTER_SET)) {
            changed.remove(inSession(SystemVariables.CONNECTION_COLLATION));
          }
        }
        case NEXT_TRANSACTION -> changed.put(variable, check(target, given, warnings));
        case LOCAL -> throw new IllegalArgumentException(variable.name() + " is a procedure's");
        case GLOBAL -> {
          if (variable.name().equals(SystemVariables.PURGED_TRANSACTIONS)) {
            warnings.warn(
                ErrorCode.NOT_SUPPORTED, "gtid_purged was not set, as there is no binary log");
          } else if (!SystemVariables.isSetGlobally(variable.name())) {
            throw SqlException.notSupported("SET GLOBAL " + declared.get(variable.name()).name());
          }
        }
      }
    }
    checkUserVariableLimits(changed);
    return new SessionVariables(declared, changed);
  }

  /** The rest of such a SET: what it changes for the whole cluster. */
  public List<CatalogChange> globalChanges(
      List<Statement.SetTarget> targets, List<Literal> values, Warnings warnings) {
    List<CatalogChange> changes = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      Statement.SetTarget target = targets.get(i);
      String name = target.variable().name();
      if (target.variable().scope() == Variable.Scope.GLOBAL
          && SystemVariables.isSetGlobally(name)) {
        long value = ((Value.OfLong) check(target, values.get(i), warnings).value()).value();
        changes.add(new CatalogChange.SetGlobal(name, target.toDefault() ? null : value));
      }
    }
    return changes;
  }

  /** The variables once a transaction has used what SET TRANSACTION chose for it. */
  public SessionVariables withoutNextTransaction() {
    if (!choseNextTransaction) {
      return this;
    }
    Map<Variable, Literal> kept = new HashMap<>(assigned);
    kept.keySet().removeIf(SessionVariables::isForNext);
    return new SessionVariables(declared, kept);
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
    return declared.slowNanos(ownSlowMicros);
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
    return (int) number(SystemVariables.INDEX_BUILD_CPU);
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
    return number(SystemVariables.RECURSION_DEPTH);
  }

  /** How long a SELECT may take; zero for any time. */
  public long timeLimitMillis() {
    return timeLimitMillis;
  }

  /** How long a statement waits for one row lock, or for the writers of a table it changes. */
  public Duration lockWait() {
    return lockWait;
  }

  /** How long a statement waits for a table lock. */
  public Duration tableWait() {
    return seconds(SystemVariables.DEFINITION_WAIT_TIMEOUT);
  }

  public ExecutionOptions executionOptions(boolean profile) {
    return profile
        ? new ExecutionOptions(options.simd(), options.compile(), options.memoryLimitBytes(), true)
        : options;
  }

  public Timeouts timeouts(boolean inTransaction) {
    return inTransaction ? timeoutsInTransaction : timeouts;
  }

  /**
   * As in MySQL, a user variable keeps an ENUM, a SET or JSON as text, and a YEAR or a BIT as a
   * number.
   */
  private static Literal asPlainValue(Literal given) {
    SqlType type = given.type();
    if (type.collation() == Collation.EXACT_LITERAL) {
      return new Literal(given.value(), type.withCollation(Collation.UTF8MB4_BIN));
    }
    if (type.isListed() || type.isJson()) {
      return new Literal(given.value(), CommonTypes.string(type.length(), type.collation()));
    }
    return type.isInteger() && !type.isPlainInteger()
        ? new Literal(given.value(), SqlType.integer(TypeKind.BIGINT, type.layout() == Layout.WIDE))
        : given;
  }

  private static boolean isForNext(Variable variable) {
    return variable.scope() == Variable.Scope.NEXT_TRANSACTION;
  }

  private Duration seconds(String name) {
    return Duration.ofSeconds(number(name));
  }

  private Literal check(Statement.SetTarget target, Literal given, Warnings warnings) {
    SystemVariable declaration = declared.get(target.variable().name());
    Literal offered = target.toDefault() ? declaration.literal(declaration.initial()) : given;
    return declaration.literal(
        declaration.rule().accept(new Proposal(declaration.name(), offered, warnings)));
  }

  private static void checkUserVariableLimits(Map<Variable, Literal> variables) {
    int count = 0;
    long bytes = 0;
    for (Map.Entry<Variable, Literal> entry : variables.entrySet()) {
      count += entry.getKey().scope() == Variable.Scope.USER ? 1 : 0;
      bytes += entry.getKey().name().length();
      bytes += entry.getValue().value() instanceof Value.OfBytes(byte[] value) ? value.length : 0;
    }
    if (count > MAX_USER_VARIABLES || bytes > MAX_USER_VARIABLE_BYTES) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "A connection may have %d user variables, of %d bytes in all"
              .formatted(MAX_USER_VARIABLES, MAX_USER_VARIABLE_BYTES));
    }
  }

  private Value ofNextTransaction(String name) {
    Literal chosen = assigned.get(new Variable(Variable.Scope.NEXT_TRANSACTION, name));
    return chosen == null ? value(name) : chosen.value();
  }

  private Value value(String name) {
    Literal literal = assigned.get(inSession(name));
    return literal == null ? declared.global(declared.get(name)) : literal.value();
  }

  private long number(String name) {
    return ((Value.OfLong) value(name)).value();
  }

  private static String text(Value value) {
    return ((Value.OfBytes) value).text();
  }

  private static Variable inSession(String name) {
    return new Variable(Variable.Scope.SESSION, name);
  }
}
