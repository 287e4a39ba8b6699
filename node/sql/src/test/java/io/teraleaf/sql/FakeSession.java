package io.teraleaf.sql;

import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Statistics;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A connection to database {@code shop}, with a planner of its own and a table {@code t}. */
public final class FakeSession implements SessionView {
  public final Planner planner = new Planner(new FakeFunctions());
  public final Map<String, Literal> userVariables = new HashMap<>();

  public final FakeStatistics statistics = new FakeStatistics();
  public String database = "shop";
  public String zone = "SYSTEM";
  public OptimizerRules rules = OptimizerRules.ALL;

  private final Map<Statement.TableName, TableSchema> tables = new HashMap<>();
  private final List<SystemTable> systemTables = new ArrayList<>();
  private long version;

  private record Listed(TableSchema schema, List<List<Value>> rows) implements SystemTable {}

  public FakeSession() {
    create(
        "CREATE TABLE t (a INT, b BIGINT NOT NULL, s VARCHAR(10), d DECIMAL(18,4), day DATE, at TIMESTAMP)");
  }

  public TableSchema create(String sql) {
    TableSchema table = ((Statement.CreateTable) statement(sql)).table();
    tables.put(new Statement.TableName(table.database(), table.name()), table);
    version++;
    return table;
  }

  /** Adds a table of one BIGINT, {@code n}, to information_schema, and gives its rows. */
  public List<List<Value>> addSystemTable(String name) {
    List<ColumnSchema> columns = List.of(ColumnSchema.of("n", SqlType.BIGINT));
    List<List<Value>> rows = new ArrayList<>();
    systemTables.add(
        new Listed(
            new TableSchema(0, SystemTable.DATABASE, name, columns, List.of(), List.of(), ""),
            rows));
    return rows;
  }

  public PlannedStatement plan(String sql) {
    return planner.plan(sql, this);
  }

  public Statement statement(String sql) {
    return plan(sql).statement();
  }

  public Statement.Select select(String sql) {
    return (Statement.Select) statement(sql);
  }

  public String explain(String sql) {
    PlannedStatement planned = plan(sql);
    return String.join(
            "\n",
            PlanText.explain(
                ((Statement.Select) planned.statement()).query(),
                planned.parameters(),
                _ -> Optional.empty(),
                _ -> ""))
        + "\n";
  }

  /** The code and message with which planning fails. */
  public String error(String sql) {
    try {
      return "planned as " + statement(sql).getClass().getSimpleName();
    } catch (SqlException failure) {
      return failure.code().number() + " " + failure.getMessage();
    }
  }

  @Override
  public String currentDatabase() {
    return database;
  }

  @Override
  public SqlMode sqlMode() {
    return SqlMode.DEFAULT;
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
  public String timeZone() {
    return zone;
  }

  @Override
  public long nextAutoIncrement(TableSchema table) {
    return table.options().firstAutoIncrement();
  }

  @Override
  public long catalogVersion() {
    return version;
  }

  @Override
  public Optional<DatabaseView> database(String name) {
    Collation collation = name.equals("exact") ? Collation.UTF8MB4_BIN : Collation.DEFAULT;
    return databaseNames().contains(name)
        ? Optional.of(new DatabaseView(name, 2, 3, 2, collation))
        : Optional.empty();
  }

  @Override
  public Optional<TableSchema> table(String databaseName, String name) {
    return Optional.ofNullable(tables.get(new Statement.TableName(databaseName, name)));
  }

  @Override
  public Optional<TableSchema> temporaryTable(String databaseName, String name) {
    return Optional.empty();
  }

  @Override
  public StoredObjects objects(String databaseName) {
    return StoredObjects.NONE;
  }

  @Override
  public long namespace() {
    return 0;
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
    return statistics;
  }

  @Override
  public OptimizerRules optimizerRules() {
    return rules;
  }

  @Override
  public List<String> databaseNames() {
    return List.of("shop", "exact");
  }

  @Override
  public List<String> tableNames(String databaseName) {
    return tables.keySet().stream()
        .filter(table -> table.database().equals(databaseName))
        .map(Statement.TableName::name)
        .toList();
  }

  @Override
  public List<SystemTable> systemTables() {
    return systemTables;
  }

  @Override
  public Literal variable(Variable variable) {
    return variable.scope() == Variable.Scope.USER
        ? userVariables.getOrDefault(variable.name(), Literals.NULL)
        : Literals.of(variable.scope() + " " + variable.name());
  }

  @Override
  public Literal function(SessionFunction function) {
    return Literals.of(function.name());
  }

  @Override
  public Map<String, String> variables(boolean global) {
    return Map.of("time_zone", zone);
  }

  @Override
  public Map<String, String> status(boolean global) {
    return Map.of("Uptime", "1");
  }
}
