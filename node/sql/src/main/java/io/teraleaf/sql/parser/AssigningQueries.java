package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.session.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Finds the variables that a query assigns, by INTO or by {@code :=}. */
final class AssigningQueries {
  private AssigningQueries() {}

  static boolean assigns(ParserRuleContext tree) {
    return Trees.all(tree, ParserRuleContext.class).stream()
        .anyMatch(part ->
            part instanceof SqlParser.IntoContext
                || part instanceof SqlParser.VariableAssignmentContext);
  }

  /** The statement with its assignments. Those within a procedure are looked at later. */
  static StatementNode complete(Source source, StatementNode statement, ParserRuleContext tree) {
    if (statement instanceof StatementNode.ProcedureNode || !assigns(tree)) {
      return statement;
    }
    List<SqlParser.IntoContext> clauses = Trees.all(tree, SqlParser.IntoContext.class);
    List<SqlParser.VariableAssignmentContext> assignments =
        Trees.all(tree, SqlParser.VariableAssignmentContext.class);
    if (!assignments.isEmpty()) {
      if (!(statement instanceof StatementNode.SelectNode select) || !clauses.isEmpty()) {
        throw misplaced();
      }
      return new StatementNode.Procedural(assigning(source, select, assignments, tree));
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

  private static ProgramNode assigning(
      Source source,
      StatementNode.SelectNode select,
      List<SqlParser.VariableAssignmentContext> assignments,
      ParserRuleContext tree) {
    List<StatementNode.VariableAssignment> starts = new ArrayList<>();
    Set<Variable> inRows = new HashSet<>();
    for (SqlParser.VariableAssignmentContext assignment : assignments) {
      Variable variable = Source.userVariable(assignment.getStart());
      SqlParser.SelectItemContext item = around(assignment, SqlParser.SelectItemContext.class);
      if (isStart(assignment)) {
        starts.add(
            new StatementNode.VariableAssignment(
                variable, new ExpressionBuilder(source).expression(assignment.expression())));
      } else if (item != null && isOutermost(item)) {
        inRows.add(variable);
      } else {
        throw misplaced();
      }
    }
    boolean carries =
        Trees.all(tree, SqlParser.VariableContext.class).stream()
            .anyMatch(read -> inRows.contains(Source.variable(read)));
    if (carries && reliesOnInnerOrder(tree)) {
      throw SqlException.notSupported(
          "carrying a variable from row to row in the order of a derived table");
    }
    return new ProgramNode.SelectAssigningNode(
        select, new StatementNode.SetNode(List.copyOf(starts)), Set.copyOf(inRows));
  }

  /** Whether it is as in {@code FROM t, (SELECT @n := 0) AS start}, and so is made beforehand. */
  static boolean isStart(SqlParser.VariableAssignmentContext assignment) {
    SqlParser.QueryContext query = around(assignment, SqlParser.QueryContext.class);
    SqlParser.TableFactorContext table = around(assignment, SqlParser.TableFactorContext.class);
    return query != null
        && table != null
        && table.lateral == null
        && isOutermost(table)
        && table.openQuery() != null
        && table.openQuery().getSourceInterval().equals(query.getSourceInterval())
        && query.getStop().equals(query.selectItem().getLast().getStop())
        && query.selectItem().stream()
            .anyMatch(item ->
                item.expression() != null
                    && item.expression().getSourceInterval().equals(assignment.getSourceInterval()))
        && Trees.all(assignment, SqlParser.VariableContext.class).isEmpty();
  }

  /** Only the outermost ORDER BY decides the order in which rows come. */
  private static boolean reliesOnInnerOrder(ParserRuleContext tree) {
    List<SqlParser.QueryTailContext> ordered =
        Trees.all(tree, SqlParser.QueryTailContext.class).stream()
            .filter(tail -> tail.orderBy() != null)
            .toList();
    return ordered.stream().noneMatch(AssigningQueries::isOutermost)
        && ordered.stream()
            .anyMatch(tail -> around(tail, SqlParser.SelectItemContext.class) == null);
  }

  private static <T> @Nullable T around(ParserRuleContext part, Class<T> kind) {
    ParserRuleContext outer = part.getParent();
    while (outer != null && !kind.isInstance(outer)) {
      outer = outer.getParent();
    }
    return kind.cast(outer);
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

  private static SqlException misplaced() {
    return SqlException.notSupported("assignment outside the columns of the outermost SELECT");
  }
}
