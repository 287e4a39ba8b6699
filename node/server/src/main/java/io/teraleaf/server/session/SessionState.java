package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.profile.StatementProfile;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.mysql.handler.ServerVersion;
import io.teraleaf.server.information.InformationSchema;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.server.variable.SystemVariables;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Statistics;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.Statement;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a connection remembers, and the planner's view of that and of the catalog. */
final class SessionState implements SessionView {
  private static final SqlType NAME = SqlType.varchar(TableSchema.MAX_NAME_LENGTH);
  private static final SqlType ACCOUNT = SqlType.varchar(288);

  private final Aggregator aggregator;
  private final InformationSchema information;
  private final Statistics statistics;
  private final Client client;
  private final Supplier<Map<String, String>> nodeStatus;

  /** Other sessions read it, for their process lists. */
  volatile @Nullable String database;

  final SessionUser identity;
  final TemporaryTables temporaryTables;
  final SessionWorkload workload;
  SessionVariables variables;
  Diagnostics diagnostics = Diagnostics.NONE;

  /** Of the innermost procedure that is running. */
  @Nullable Frame frame;

  /** What LAST_INSERT_ID() gives; unsigned. */
  long lastInsertId;

  /** Of the latest PROFILE whose query ran to its end. */
  @Nullable StatementProfile profile;

  SessionState(
      Services services,
      SystemVariables declared,
      Client client,
      Supplier<Map<String, String>> nodeStatus) {
    aggregator = services.aggregator();
    information = services.information();
    statistics = new SampledStatistics(services, this);
    this.client = client;
    identity = new SessionUser(aggregator, client);
    this.nodeStatus = nodeStatus;

    variables = new SessionVariables(declared).speaking(client.characterSet());
    temporaryTables = new TemporaryTables(aggregator);
    workload = new SessionWorkload(services, this, client);
  }

  /** Sets a user's variable, or one of the running procedure. */
  void assign(Variable variable, Literal value, Warnings warnings) {
    if (variable.scope() == Variable.Scope.LOCAL) {
      requireNonNull(frame).set(variable, value, warnings);
    } else {
      variables =
          variables.with(
              List.of(new Statement.SetTarget(variable, false)), List.of(value), warnings);
    }
  }

  void use(String name) {
    if (!SystemTable.isDatabase(name)) {
      identity.confirmed().requireDatabase(name);
    }
    database =
        SystemTable.isDatabase(name)
            ? SystemTable.DATABASE
            : aggregator.catalog().requireDatabase(name).name();
  }

  Client client() {
    return client;
  }

  @Override
  public @Nullable String currentDatabase() {
    return database;
  }

  @Override
  public SqlMode sqlMode() {
    return variables.sqlMode();
  }

  @Override
  public boolean safeUpdates() {
    return variables.safeUpdates();
  }

  @Override
  public DateOrder dateOrder() {
    return variables.dateOrder();
  }

  @Override
  public String timeZone() {
    return variables.timeZone();
  }

  @Override
  public long nextAutoIncrement(TableSchema table) {
    return Sequences.columnOf(table) < 0
        ? table.options().firstAutoIncrement()
        : Math.min(aggregator.sequences().of(table).last(), Long.MAX_VALUE - 1) + 1;
  }

  @Override
  public long catalogVersion() {
    return aggregator.catalog().version();
  }

  @Override
  public Optional<DatabaseView> database(String name) {
    return aggregator
        .catalog()
        .database(name)
        .map(found ->
            new DatabaseView(
                name,
                found.partitionCount(),
                found.redundancy().replicas(),
                found.redundancy().minInSync(),
                found.collation()));
  }

  @Override
  public Optional<TableSchema> table(String databaseName, String name) {
    return aggregator.catalog().table(databaseName, name).filter(table -> !table.isTemporary());
  }

  @Override
  public Optional<TableSchema> temporaryTable(String databaseName, String name) {
    return temporaryTables.find(databaseName, name);
  }

  @Override
  public long namespace() {
    return temporaryTables.isEmpty() ? 0 : client.connectionId();
  }

  @Override
  public StoredObjects objects(String databaseName) {
    return aggregator.catalog().objects(databaseName);
  }

  @Override
  public Users users() {
    return aggregator.catalog().users();
  }

  @Override
  public User loggedIn() {
    return identity.loggedIn();
  }

  @Override
  public User user() {
    return identity.current();
  }

  @Override
  public Statistics statistics() {
    return statistics;
  }

  @Override
  public OptimizerRules optimizerRules() {
    return variables.optimizerRules();
  }

  @Override
  public List<String> databaseNames() {
    return List.copyOf(aggregator.catalog().databases().keySet());
  }

  @Override
  public List<String> tableNames(String databaseName) {
    return aggregator.catalog().requireDatabase(databaseName).sharedTables().stream()
        .map(TableSchema::name)
        .toList();
  }

  @Override
  public List<SystemTable> systemTables() {
    return information.tables(Temporals.zone(timeZone()), user());
  }

  @Override
  public Literal variable(Variable variable) {
    if (variable.scope() == Variable.Scope.LOCAL) {
      return requireNonNull(frame).get(variable);
    }
    Literal stored = variables.get(variable);
    if (variable.scope() == Variable.Scope.USER || variable.scope() == Variable.Scope.GLOBAL) {
      return stored;
    }
    return switch (variable.name()) {
      case SystemVariables.WARNING_COUNT ->
          new Literal(Value.of(diagnostics.count()), stored.type());
      case SystemVariables.ERROR_COUNT ->
          new Literal(Value.of(diagnostics.errors().size()), stored.type());
      case SystemVariables.DATABASE_CHARACTER_SET ->
          new Literal(Value.of(databaseCollation().characterSet().sqlName()), stored.type());
      case SystemVariables.DATABASE_COLLATION ->
          new Literal(Value.of(databaseCollation().sqlName()), stored.type());
      case SystemVariables.LAST_INSERT_ID, SystemVariables.IDENTITY ->
          function(SessionFunction.LAST_INSERT_ID);
      default -> stored;
    };
  }

  @Override
  public void forget(Variable variable) {
    variables = variables.forgetting(variable);
  }

  @Override
  public Literal function(SessionFunction function) {
    return switch (function) {
      case DATABASE -> new Literal(database == null ? Value.NULL : Value.of(database), NAME);
      case USER -> new Literal(Value.of(client.user() + "@" + client.host()), ACCOUNT);
      case CURRENT_USER -> new Literal(Value.of(account().toString()), ACCOUNT);
      case VERSION -> new Literal(Value.of(ServerVersion.TEXT), NAME);
      case CONNECTION_ID -> new Literal(Value.of(client.connectionId()), SqlType.BIGINT);
      case ROW_COUNT -> new Literal(Value.of(diagnostics.rowCount()), SqlType.BIGINT);
      case LAST_INSERT_ID ->
          new Literal(
              Value.of(new BigInteger(Long.toUnsignedString(lastInsertId))),
              SqlType.BIGINT_UNSIGNED);
    };
  }

  @Override
  public Map<String, String> variables(boolean global) {
    Map<String, String> rows = new HashMap<>(variables.show(global));
    if (!global) {
      for (String name : SystemVariables.FOLLOWING_THE_SESSION) {
        Literal current = variable(new Variable(Variable.Scope.SESSION, name));
        rows.put(name, ValueText.of(current.type(), current.value()));
      }
    }
    return rows;
  }

  @Override
  public Map<String, String> status(boolean global) {
    return nodeStatus.get();
  }

  private Collation databaseCollation() {
    return Optional.ofNullable(database)
        .flatMap(this::database)
        .map(DatabaseView::collation)
        .orElse(Collation.DEFAULT);
  }
}
