package io.teraleaf.sql.ast;

import io.teraleaf.core.error.ConditionItem;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ProgramStatement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement that serves procedures, but works outside them too, as written. */
public sealed interface ProgramNode {
  /** One that has no name to resolve. */
  record Complete(ProgramStatement statement) implements ProgramNode {}

  record CallNode(TableNode procedure, List<ExpressionNode> arguments) implements ProgramNode {}

  record DoNode(List<ExpressionNode> values) implements ProgramNode {}

  record SelectIntoNode(StatementNode.SelectNode select, List<Variable> targets)
      implements ProgramNode {}

  /**
   * A SELECT with {@code @variable :=}.
   *
   * @param start the assignments that are made once, before the query runs
   * @param inRows the variables that its columns assign
   */
  record SelectAssigningNode(
      StatementNode.SelectNode select, StatementNode.SetNode start, Set<Variable> inRows)
      implements ProgramNode {}

  /** SIGNAL, or with {@code again} RESIGNAL. */
  record SignalNode(
      boolean again,
      @Nullable String sqlState,
      List<ConditionItem> items,
      List<ExpressionNode> values)
      implements ProgramNode {}

  record GetConditionNode(
      boolean stacked, ExpressionNode number, List<Variable> targets, List<ConditionItem> items)
      implements ProgramNode {}

  record PrepareNode(String name, ExpressionNode text) implements ProgramNode {}
}
