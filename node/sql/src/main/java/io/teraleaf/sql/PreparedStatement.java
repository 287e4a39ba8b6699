package io.teraleaf.sql;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.binder.StatementBinder;
import io.teraleaf.sql.cache.PreparedPlan;
import io.teraleaf.sql.digest.Digests;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.FunctionCatalog;
import io.teraleaf.sql.parameter.Arguments;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.Digest;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement with question marks, and the plans of its latest runs. It belongs to one connection.
 * Its names always refer to the database in which it was prepared.
 */
public final class PreparedStatement {
  /** The protocol counts them in 16 bits. */
  public static final int MAX_PLACEHOLDERS = 0xFFFF;

  private static final int MAX_PLANS = 8;

  private final String sql;
  private final @Nullable String database;
  private final FunctionCatalog functions;

  /** The text keeps the meaning that it had when it was prepared. */
  private final SqlMode syntaxMode;

  private final Digest digest;
  private final int[] positions;
  private final SqlType[] usualTypes;
  private final Map<String, Variable> locals;
  private List<ResultColumn> columns = List.of();

  /** The newest is last. All are for this catalog version and time zone. */
  private final List<PreparedPlan> plans = new ArrayList<>();

  private OptimizerRules rules = OptimizerRules.ALL;

  private long catalogVersion;
  private String timeZone = "";
  private DateOrder dateOrder = DateOrder.NONE;
  private SqlMode mode = SqlMode.DEFAULT;

  PreparedStatement(
      String sql,
      @Nullable String database,
      Map<String, Variable> locals,
      SqlMode syntaxMode,
      FunctionCatalog functions) {
    this.sql = sql;
    this.functions = functions;
    this.database = database;
    this.locals = locals;
    this.syntaxMode = syntaxMode;
    positions = Arguments.positionsIn(new Tokenizer(sql, true, syntaxMode));
    if (positions.length > MAX_PLACEHOLDERS) {
      throw new SqlException(
          ErrorCode.TOO_MANY_PLACEHOLDERS, "Prepared statement contains too many placeholders");
    }
    digest = Digests.of(sql, syntaxMode, database);
    usualTypes = new SqlType[positions.length];
    Arrays.fill(usualTypes, SqlType.NULL);
  }

  /** Plans it once, which finds its faults and its columns. */
  void check(SessionView session) {
    List<Literal> nulls = Collections.nCopies(positions.length, Literals.NULL);
    columns =
        switch (plan(nulls, session).statement()) {
          case Statement.Select select -> select.columns();
          case Statement.Profile(Statement.Select select) -> select.columns();
          case Statement.Procedural(ProgramStatement.SelectAssigning assigning) ->
              assigning.select().columns();
          default -> List.of();
        };
  }

  public String sql() {
    return sql;
  }

  public Digest digest() {
    return digest;
  }

  /** The text with values for its question marks. It stops once it is longer than the limit. */
  public String sqlWith(List<Literal> arguments, int limit) {
    return FilledText.of(sql, positions, arguments, limit);
  }

  public int placeholderCount() {
    return positions.length;
  }

  /**
   * The columns of a query, or else none. Those of a run may differ in type, since types follow the
   * arguments, and in number if a table was replaced.
   */
  public List<ResultColumn> columns() {
    return columns;
  }

  /**
   * Plans a run.
   *
   * @param arguments one for each question mark; a NULL may have any type
   */
  public PlannedStatement plan(List<Literal> arguments, SessionView session) {
    if (arguments.size() != positions.length) {
      throw new SqlException(ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to EXECUTE");
    }
    long version = session.catalogVersion();
    if (version != catalogVersion
        || !timeZone.equals(session.timeZone())
        || dateOrder != session.dateOrder()
        || !rules.equals(session.optimizerRules())
        || !mode.equals(session.sqlMode())) {
      plans.clear();
      rules = session.optimizerRules();
      catalogVersion = version;
      timeZone = session.timeZone();
      dateOrder = session.dateOrder();
      mode = session.sqlMode();
    }
    for (int index = plans.size() - 1; index >= 0; index--) {
      PlannedStatement planned = plans.get(index).serve(arguments, session);
      if (planned != null) {
        return planned;
      }
    }
    return planAnew(arguments, session);
  }

  private PlannedStatement planAnew(List<Literal> values, SessionView session) {
    for (int index = 0; index < usualTypes.length; index++) {
      if (!values.get(index).value().isNull()) {
        usualTypes[index] = values.get(index).type();
      }
    }
    Arguments arguments = new Arguments(positions, values, Arrays.asList(usualTypes), locals);
    Parameters parameters = new Parameters(arguments, session);
    StatementBinder binder = new StatementBinder(session, database, functions, parameters);
    Statement statement = binder.bind(StatementParser.parse(sql, arguments, syntaxMode));
    if (binder.isReusable()) {
      if (plans.size() == MAX_PLANS) {
        plans.removeFirst();
      }
      plans.add(new PreparedPlan(statement, digest, parameters, binder.assumptions()));
    }
    return new PlannedStatement(statement, parameters.values(), digest);
  }
}
