package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.ExpressionSizes;
import io.teraleaf.sql.expression.FunctionCatalog;
import io.teraleaf.sql.optimizer.Optimizer;
import io.teraleaf.sql.parameter.ParameterSource;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.session.Assumptions;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.session.Variable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the binders of one statement share. */
final class BindingContext {
  private static final int MAX_SUBQUERIES = 4096;
  private static final int MAX_QUERIES = 16_384;

  private final SessionView session;
  private final @Nullable String currentDatabase;
  private final FunctionCatalog functions;
  private final Parameters parameters;
  private final ExpressionSizes sizes = new ExpressionSizes();
  private final List<Query.Subquery> subqueries = new ArrayList<>();
  private final Assumptions assumptions = new Assumptions();
  private final Views views = new Views(this);
  private final Permissions permissions = new Permissions(this);
  private final SubqueryCalls subqueryCalls = new SubqueryCalls();
  private final CommonTables commonTables = new CommonTables(this);
  private final IrregularOrder irregularOrder = new IrregularOrder();
  private final Set<String> warnings = new LinkedHashSet<>();
  private LiveVariables liveVariables = LiveVariables.NONE;
  private int lastNumber;
  private int queries;
  private int sharedValues;
  private long boundSize;
  private boolean reusable = true;
  private boolean allowsStoredFunctions = true;

  BindingContext(
      SessionView session,
      @Nullable String currentDatabase,
      FunctionCatalog functions,
      Parameters parameters) {
    this.currentDatabase = currentDatabase;
    this.session = session;
    this.functions = functions;
    this.parameters = parameters;
  }

  /** For a trial that leaves no trace in this statement. */
  BindingContext anewIn(@Nullable String database) {
    return new BindingContext(session, database, functions, new Parameters(session, null));
  }

  /** For a trial of the statement itself, which has the same parameters. */
  BindingContext again() {
    return new BindingContext(session, currentDatabase, functions, parameters);
  }

  /** For the expressions that a table keeps, which a function could outlive or change under. */
  void forbidStoredFunctions() {
    allowsStoredFunctions = false;
  }

  boolean allowsStoredFunctions() {
    return allowsStoredFunctions;
  }

  void readLive(LiveVariables variables) {
    liveVariables = variables;
  }

  Expression variable(Variable variable) {
    return liveVariables
        .read(variable)
        .orElseGet(() -> parameters.of(new ParameterSource.FromVariable(variable)));
  }

  /** For a user variable that a function sets, which the leaves cannot do. */
  void forget(Variable variable) {
    if (parameters.sources().contains(new ParameterSource.FromVariable(variable))) {
      throw variable.setByFunction();
    }
    serveOnce();
    session.forget(variable);
  }

  /** For a definition, which warns of this once it has run. */
  void warn(String text) {
    warnings.add(text);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  Permissions permissions() {
    return permissions;
  }

  Views views() {
    return views;
  }

  /** Where a table without a database is looked for. */
  @Nullable String currentDatabase() {
    ViewSchema view = views.innermost();
    return view == null ? currentDatabase : view.database();
  }

  SessionView session() {
    return session;
  }

  Parameters parameters() {
    return parameters;
  }

  ZoneId zone() {
    return Temporals.zone(session.timeZone());
  }

  Literal literal(ExpressionNode.Constant constant) {
    return constant.reading().apply(constant.written(), session);
  }

  Expression call(String function, List<Expression> arguments) {
    return function.equals(Variable.ASSIGN)
        ? liveVariables.assign(arguments.getFirst(), arguments.getLast())
        : functions.resolve(function, arguments);
  }

  Expression checked(Expression expression) {
    return sizes.checked(expression);
  }

  /** Counts a whole expression, not a part of one, towards the size of the statement. */
  Expression counted(Expression expression) {
    countParts(sizes.nodes(checked(expression)));
    return expression;
  }

  void countParts(long parts) {
    boundSize += parts;
    if (boundSize > ExpressionSizes.MAX_NODES) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "The statement's expressions have more than " + ExpressionSizes.MAX_NODES + " parts");
    }
  }

  /** Views and common tables let a short text stand for a huge plan. */
  void countQueries(int more) {
    queries += more;
    if (queries > MAX_QUERIES) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "The statement has more than "
              + MAX_QUERIES
              + " queries, counting each use of a view or a common table");
    }
  }

  int queries() {
    return queries;
  }

  /** For a correlation, a recursion or shared rows. */
  int newNumber() {
    return ++lastNumber;
  }

  SubqueryCalls subqueryCalls() {
    return subqueryCalls;
  }

  CommonTables commonTables() {
    return commonTables;
  }

  long boundSize() {
    return boundSize;
  }

  /** The operand, such that its copies agree on each row even if it is random. */
  Expression shared(Expression operand) {
    return sizes.isDeterministic(operand) ? operand : SharedValues.mark(operand, sharedValues++);
  }

  /** Adds a subquery and gives its index. */
  int addSubquery(Plan plan) {
    if (subqueries.size() == MAX_SUBQUERIES) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "The statement has more than " + MAX_SUBQUERIES + " subqueries");
    }
    subqueries.add(new Query.Subquery(optimized(plan)));
    return subqueries.size() - 1;
  }

  List<Query.Subquery> subqueries() {
    return List.copyOf(subqueries);
  }

  Query finish(Plan root) {
    return new Query(optimized(root), subqueries());
  }

  private Plan optimized(Plan plan) {
    Plan whole = irregularOrder.apply(new Applies(this).expand(plan), session.sqlMode());
    return Optimizer.optimize(whole, session, parameters.values(), assumptions);
  }

  Assumptions assumptions() {
    return assumptions;
  }

  /** Notes that the plan holds its answer, or for another reason serves only this run. */
  void serveOnce() {
    reusable = false;
  }

  boolean isReusable() {
    return reusable;
  }

  /** The database given, or else the current one. */
  String databaseName(@Nullable String given) {
    String name = given == null ? currentDatabase() : given;
    if (name == null) {
      throw new SqlException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
    }
    return name;
  }

  /** As {@link #databaseName}, for a statement that changes the database or its tables. */
  String writableDatabaseName(@Nullable String given) {
    String name = databaseName(given);
    if (SystemTable.isDatabase(name)) {
      throw new SqlException(
          ErrorCode.DATABASE_ACCESS_DENIED,
          "Access denied to database '" + SystemTable.DATABASE + "', which is read-only");
    }
    return name;
  }

  DatabaseView database(@Nullable String given) {
    String name = databaseName(given);
    if (SystemTable.isDatabase(name)) {
      return new DatabaseView(SystemTable.DATABASE, 1, 1, 1, Collation.DEFAULT);
    }
    return session
        .database(name)
        .orElseThrow(
            () -> new SqlException(ErrorCode.UNKNOWN_DATABASE, "Unknown database '" + name + "'"));
  }

  /** A table to read, which may be one of {@code information_schema}. */
  TableSchema table(TableNode table) {
    String database = database(table.database()).name();
    if (SystemTable.isDatabase(database)) {
      return systemTable(table.name()).schema();
    }
    return views
        .temporaryTable(table)
        .or(() -> session.table(database, table.name()))
        .orElseThrow(() ->
            views.find(table).isPresent()
                ? SqlException.wrongKind(database, table.name(), "BASE TABLE")
                : new SqlException(
                    ErrorCode.NO_SUCH_TABLE,
                    "Table '" + database + "." + table.name() + "' doesn't exist"));
  }

  TableSchema tableOrView(TableNode table) {
    return views.find(table).map(views::describe).orElseGet(() -> table(table));
  }

  /** The table whose rows a statement changes. */
  TableSchema targetTable(TableNode table) {
    if (views.find(table).isPresent()) {
      throw SqlException.notSupported("changing rows through a view");
    }
    return writableTable(table);
  }

  TableSchema writableTable(TableNode table) {
    return table(new TableNode(writableDatabaseName(table.database()), table.name()));
  }

  static Plan constantRows(List<SqlType> types, List<List<Value>> rows) {
    return new Plan.Values(
        types,
        rows.stream()
            .map(row ->
                IntStream.range(0, types.size())
                    .<Expression>mapToObj(index -> new Literal(row.get(index), types.get(index)))
                    .toList())
            .toList());
  }

  SystemTable systemTable(String name) {
    return session.systemTables().stream()
        .filter(table -> table.schema().name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.UNKNOWN_TABLE_IN_SCOPE,
                "Unknown table '" + name + "' in " + SystemTable.DATABASE));
  }
}
