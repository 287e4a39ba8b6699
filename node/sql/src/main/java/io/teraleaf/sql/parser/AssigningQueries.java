package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.session.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;

/** Finds the variables that a query assigns, by INTO or by {@code :=} before a selected value. */
final class AssigningQueries {
  private AssigningQueries() {}

  static boolean assigns(ParserRuleContext tree) {
    return Trees.all(tree, ParserRuleContext.class).stream()
        .anyMatch(part ->
            part instanceof SqlParser.IntoContext || part instanceof SqlParser.AssigneeContext);
  }

  /** The statement with its assignments. Those within a procedure are looked at later. */
  static StatementNode complete(Source source, StatementNode statement, ParserRuleContext tree) {
    if (statement instanceof StatementNode.ProcedureNode || !assigns(tree)) {
      return statement;
    }
    List<SqlParser.IntoContext> clauses = Trees.all(tree, SqlParser.IntoContext.class);
    List<SqlParser.AssigneeContext> assignees = Trees.all(tree, SqlParser.AssigneeContext.class);
    if (!assignees.isEmpty()) {
      if (!(statement instanceof StatementNode.SelectNode select) || !clauses.isEmpty()) {
        throw withinExpression();
      }
      return new StatementNode.Procedural(
          new ProgramNode.SelectAssigningNode(select, byColumn(assignees, tree)));
    }
    if (clauses.size() > 1
        || !(statement instanceof StatementNode.SelectNode select)
        || !isOutermost(clauses.getFirst())) {
      throw new SqlException(
          ErrorCode.MISPLACED_INTO,
          "Misplaced INTO clause; only the outermost query of a SELECT may have one");
    }
    return new StatementNode.Procedural(
        new ProgramNode.SelectIntoNode(
            select, clauses.getFirst().receiver().stream().map(source::target).toList()));
  }

  /** Rows are computed many at a time, so no expression can see what another has assigned. */
  private static Map<Integer, Variable> byColumn(
      List<SqlParser.AssigneeContext> assignees, ParserRuleContext tree) {
    if (assignees.size() > TableSchema.MAX_COLUMNS
        || Trees.all(tree, SqlParser.SetStepContext.class).stream()
            .anyMatch(AssigningQueries::isOutermost)) {
      throw withinExpression();
    }
    Map<Integer, Variable> targets = new HashMap<>();
    Map<Variable, Long> reads = reads(tree);
    for (SqlParser.AssigneeContext assignee : assignees) {
      ParserRuleContext item = assignee.getParent();
      SqlParser.QueryContext query = (SqlParser.QueryContext) item.getParent();
      List<SqlParser.SelectItemContext> before =
          query.selectItem().stream().takeWhile(other -> !other.equals(item)).toList();
      if (!isOutermost(query) || before.stream().anyMatch(other -> other.expression() == null)) {
        throw withinExpression();
      }
      Variable variable = Source.userVariable(assignee.getStart());
      long harmless = query.relations() == null ? reads(item).getOrDefault(variable, 0L) : 0;
      if (reads.getOrDefault(variable, 0L) > harmless || targets.containsValue(variable)) {
        throw SqlException.notSupported("reading a variable that the same query assigns");
      }
      targets.put(before.size(), variable);
    }
    return Map.copyOf(targets);
  }

  private static Map<Variable, Long> reads(ParserRuleContext part) {
    return Trees.all(part, SqlParser.VariableContext.class).stream()
        .collect(Collectors.groupingBy(Source::variable, Collectors.counting()));
  }

  /**
   * Whether a part of a query is within none of its subqueries, derived tables or named queries.
   */
  private static boolean isOutermost(ParserRuleContext part) {
    for (ParserRuleContext around = part.getParent(); around != null; around = around.getParent()) {
      if (around instanceof SqlParser.ExpressionContext
          || around instanceof SqlParser.CommonTableContext
          || around instanceof SqlParser.TableFactorContext) {
        return false;
      }
    }
    return true;
  }

  private static SqlException withinExpression() {
    return SqlException.notSupported("assignment in an expression");
  }
}
