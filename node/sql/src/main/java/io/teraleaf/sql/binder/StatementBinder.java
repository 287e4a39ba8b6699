package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.Complete;
import io.teraleaf.sql.ast.StatementNode.Definition;
import io.teraleaf.sql.ast.StatementNode.ExplainNode;
import io.teraleaf.sql.ast.StatementNode.InsertQuery;
import io.teraleaf.sql.ast.StatementNode.InsertRows;
import io.teraleaf.sql.ast.StatementNode.LoadNode;
import io.teraleaf.sql.ast.StatementNode.ProfileNode;
import io.teraleaf.sql.ast.StatementNode.SelectNode;
import io.teraleaf.sql.ast.StatementNode.SetNode;
import io.teraleaf.sql.ast.StatementNode.ShowNode;
import io.teraleaf.sql.ast.StatementNode.VariableAssignment;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.FunctionCatalog;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.session.Assumptions;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.AccountStatement;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds and optimizes one statement. */
public final class StatementBinder {
  private final BindingContext context;

  /** The statement's parameters are added to {@code parameters}. */
  public StatementBinder(SessionView session, FunctionCatalog functions, Parameters parameters) {
    this(session, session.currentDatabase(), functions, parameters);
  }

  /** Names refer to {@code database}, whichever the connection is in now. */
  public StatementBinder(
      SessionView session,
      @Nullable String database,
      FunctionCatalog functions,
      Parameters parameters) {
    context = new BindingContext(session, database, functions, parameters);
  }

  /** Whether the statement that was bound may serve later runs. */
  public boolean isReusable() {
    return context.isReusable();
  }

  public Statement bind(StatementNode node) {
    new StatementPrivileges(context).check(node);
    return switch (node) {
      case Complete(Statement.Direct statement) -> statement;
      case SelectNode select ->
          select(new QueryBinder(context).bind(select.query()), select.timeLimitMillis());
      case ShowNode show -> select(new ShowBinder(context).bind(show), 0);
      case InsertRows insert -> new InsertBinder(context).bind(insert);
      case InsertQuery insert -> new InsertBinder(context).bind(insert);
      case StatementNode.UpdateNode update -> new ChangeBinder(context).bind(update);
      case StatementNode.DeleteNode delete -> new ChangeBinder(context).bind(delete);
      case LoadNode load -> new LoadBinder(context, load).bind();
      case ExplainNode(StatementNode inner, boolean extended) ->
          new Statement.Explain(queryOf(bind(inner), "EXPLAIN"), extended);
      case ProfileNode(StatementNode inner) -> {
        if (inner instanceof InsertRows) {
          throw withoutQuery("PROFILE");
        }
        yield new Statement.Profile(bind(inner));
      }
      case StatementNode.KillNode kill -> kill(kill);
      case StatementNode.AboutAccounts(AccountStatement statement) ->
          new Statement.AboutAccounts(new AccountBinder(context).bind(statement));
      case SetNode set -> set(set);
      case StatementNode.WarnedNode(StatementNode inner, List<String> warnings) ->
          new Statement.Warned(bind(inner), warnings);
      case StatementNode.LockTablesNode lock -> new LockBinder(context).bind(lock);
      case StatementNode.Procedural(ProgramNode program) ->
          new Statement.Procedural(new ProgramBinder(context).bind(program));
      case StatementNode.ObjectDefinition definition -> new ObjectBinder(context).bind(definition);
      case Definition definition -> new DefinitionBinder(context).bind(definition);
    };
  }

  /** Binds one cell of a VALUES list. Its subqueries join {@link #subqueries}. */
  public Expression bindCell(ExpressionNode value, TableSchema table, SqlType target) {
    return new InsertBinder(context).cell(value, table, target);
  }

  public List<Query.Subquery> subqueries() {
    return context.subqueries();
  }

  public Assumptions assumptions() {
    return context.assumptions();
  }

  /** The nodes in the expressions that were bound. */
  public long boundSize() {
    return context.boundSize();
  }

  private Statement select(QueryBinder.Bound bound, long timeLimitMillis) {
    return new Statement.Select(
        context.finish(bound.plan()),
        bound.columns().stream().map(StatementBinder::forClient).toList(),
        timeLimitMillis);
  }

  /** MySQL sends the result of a condition as a BIGINT. Drivers would give a boolean otherwise. */
  private static ResultColumn forClient(ResultColumn column) {
    return column.origin() == null && column.type().equals(SqlType.BOOLEAN)
        ? new ResultColumn(column.name(), SqlType.BIGINT, column.nullable(), null)
        : column;
  }

  private static Query queryOf(Statement statement, String command) {
    return switch (statement) {
      case Statement.Select select -> select.query();
      case Statement.Change change -> change.rows();
      case Statement.ChangeSeveral several -> several.rows();
      case Statement.Insert insert
          when insert.source() instanceof InsertSource.FromQuery(Query query) ->
          query;
      default -> throw withoutQuery(command);
    };
  }

  private static SqlException withoutQuery(String command) {
    return SqlException.notSupported(command + " INSERT ... VALUES");
  }

  private Statement kill(StatementNode.KillNode kill) {
    Expression id = new OneRow(context).binder().bindFor(kill.connection(), SqlType.BIGINT);
    return new Statement.Kill(
        new OneRow(context).query(List.of(Coercions.cast(id, SqlType.BIGINT))),
        kill.queryOnly(),
        kill.aggregator());
  }

  private Statement set(SetNode set) {
    SelectList.checkWidth(set.assignments().size());
    ExpressionBinder binder = new OneRow(context).binder();
    List<Statement.SetTarget> targets = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (VariableAssignment assignment : set.assignments()) {
      boolean toDefault =
          assignment.value() instanceof ExpressionNode.DefaultWord
              && assignment.variable().scope() != Variable.Scope.USER;
      targets.add(new Statement.SetTarget(assignment.variable(), toDefault));
      values.add(toDefault ? Literals.NULL : binder.bind(assignment.value()));
    }
    return new Statement.SetVariables(List.copyOf(targets), new OneRow(context).query(values));
  }
}
