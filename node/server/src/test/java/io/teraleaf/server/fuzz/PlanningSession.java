package io.teraleaf.server.fuzz;

import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.sql.Planner;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Statistics;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.session.ValueStatistics;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** Plans statements with the real functions, and runs none. It only remembers new tables. */
final class PlanningSession implements SessionView, Statistics {
  private static final String DATABASE = "shop";

  final Planner planner = new Planner(new Functions());
  private final Map<String, TableSchema> tables;

  PlanningSession() {
    tables = new TreeMap<>();
  }

  /** With the tables of another, and no cached plans. */
  PlanningSession(PlanningSession origin) {
    tables = new TreeMap<>(origin.tables);
  }

  Statement plan(String sql) {
    Statement statement = planner.plan(sql, this).statement();
    if (statement instanceof Statement.CreateTable create) {
      tables.putIfAbsent(create.table().name(), create.table());
    }
    return statement;
  }

  @Override
  public String currentDatabase() {
    return DATABASE;
  }

  @Override
  public String timeZone() {
    return "+00:00";
  }

  @Override
  public Instant now() {
    return Instant.EPOCH;
  }

  @Override
  public boolean safeUpdates() {
    return false;
  }

  @Override
  public DateOrder dateOrder() {
    return DateOrder.NONE;
  }

  @Override
  public SqlMode sqlMode() {
    return SqlMode.DEFAULT;
  }

  @Override
  public long catalogVersion() {
    return tables.size();
  }

  @Override
  public Optional<DatabaseView> database(String name) {
    return Optional.of(new DatabaseView(name, 2, 3, 2, Collation.DEFAULT))
        .filter(_ -> name.equals(DATABASE));
  }

  @Override
  public Optional<TableSchema> table(String database, String name) {
    return Optional.ofNullable(tables.get(name)).filter(_ -> database.equals(DATABASE));
  }

  @Override
  public Optional<TableSchema> temporaryTable(String database, String name) {
    return Optional.empty();
  }

  @Override
  public long nextAutoIncrement(TableSchema table) {
    return 1;
  }

  @Override
  public long namespace() {
    return 0;
  }

  @Override
  public StoredObjects objects(String database) {
    return StoredObjects.NONE;
  }

  @Override
  public Users users() {
    return Users.NONE;
  }

  @Override
  public User loggedIn() {
    return User.ROOT;
  }

  @Override
  public User user() {
    return User.ROOT;
  }

  @Override
  public Statistics statistics() {
    return this;
  }

  @Override
  public OptimizerRules optimizerRules() {
    return OptimizerRules.ALL;
  }

  @Override
  public List<String> databaseNames() {
    return List.of(DATABASE);
  }

  @Override
  public List<String> tableNames(String database) {
    return List.copyOf(tables.keySet());
  }

  @Override
  public List<SystemTable> systemTables() {
    return List.of();
  }

  @Override
  public Literal variable(Variable variable) {
    return variable.scope() == Variable.Scope.USER ? Literals.NULL : Literals.of(1);
  }

  @Override
  public Literal function(SessionFunction function) {
    return Literals.of(function.name());
  }

  @Override
  public Map<String, String> variables(boolean global) {
    return Map.of();
  }

  @Override
  public Map<String, String> status(boolean global) {
    return Map.of();
  }

  @Override
  public long rows(TableSchema table) {
    return 1000;
  }

  @Override
  public long version(TableSchema table) {
    return 0;
  }

  @Override
  public Optional<ValueStatistics> values(TableSchema table, List<Integer> columns) {
    return Optional.empty();
  }

  @Override
  public OptionalDouble share(
      TableSchema table, List<Expression> conditions, List<Value> parameters) {
    return OptionalDouble.empty();
  }
}
