package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Binds a SELECT with {@code @variable := value}. Its columns are computed row by row and from left
 * to right, in one operator; a plan in which any other could see those variables is refused.
 */
final class AssigningBinder {
  /** A product gains decimals at each round, up to the most that there can be. */
  private static final int MAX_ROUNDS = SqlType.MAX_DECIMAL_SCALE + 10;

  private final BindingContext context;
  private final ProgramNode.SelectAssigningNode node;

  AssigningBinder(BindingContext context, ProgramNode.SelectAssigningNode node) {
    this.context = context;
    this.node = node;
  }

  ProgramStatement bind() {
    context.serveOnce();
    List<StatementNode.VariableAssignment> starts = node.start().assignments();
    Query values = new OneRow(context).bind(starts.stream().map(each -> each.value()).toList());
    Map<String, SqlType> types = new HashMap<>();
    node.inRows().forEach(each -> types.put(each.name(), context.session().variable(each).type()));
    for (int i = 0; i < starts.size(); i++) {
      types.put(starts.get(i).variable().name(), values.root().types().get(i));
    }
    types.replaceAll((_, type) -> LiveVariables.holding(type, type));

    context.readLive(new LiveVariables(settled(types)));
    QueryBinder.Bound bound = new QueryBinder(context).bind(node.select().query());
    Query query = context.finish(bound.plan());
    requireOneOperator(query);
    return new ProgramStatement.SelectAssigning(
        new Statement.Select(query, bound.columns(), node.select().timeLimitMillis()),
        new Statement.SetVariables(
            starts.stream().map(each -> new Statement.SetTarget(each.variable(), false)).toList(),
            values));
  }

  /** What is assigned to a variable depends on the type that it is read as, and the reverse. */
  private Map<String, SqlType> settled(Map<String, SqlType> initial) {
    Map<String, SqlType> types = initial;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      LiveVariables trial = new LiveVariables(types);
      BindingContext again = context.again();
      again.readLive(trial);
      var _ = new QueryBinder(again).bind(node.select().query());
      if (trial.needed().equals(types)) {
        return types;
      }
      types = trial.needed();
    }
    throw SqlException.notSupported("variables whose types keep changing");
  }

  private void requireOneOperator(Query query) {
    List<Plan> users = new ArrayList<>();
    collectUsers(query.root(), users);
    boolean inOneProjection =
        users.isEmpty() || (users.size() == 1 && users.getFirst() instanceof Plan.Project);
    users.clear();
    query.subqueries().forEach(subquery -> collectUsers(subquery.plan(), users));
    if (!inOneProjection || !users.isEmpty()) {
      throw SqlException.notSupported(
          "using a variable that the columns assign in another part of the query");
    }
  }

  private void collectUsers(Plan plan, List<Plan> users) {
    if (Plans.ownExpressions(plan).stream()
        .flatMap(Expression::descendants)
        .anyMatch(this::isUse)) {
      users.add(plan);
    }
    Plans.inputsOf(plan).forEach(input -> collectUsers(input, users));
  }

  private boolean isUse(Expression expression) {
    return Variable.isAccess(expression)
        && node.inRows()
            .contains(
                new Variable(
                    Variable.Scope.USER, LiveVariables.nameIn(expression.children().getFirst())));
  }
}
