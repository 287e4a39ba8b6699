package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;

/** Binds the statements that serve procedures, but work outside them too. */
final class ProgramBinder {
  private final BindingContext context;
  private final OneRow oneRow;

  ProgramBinder(BindingContext context) {
    this.context = context;
    oneRow = new OneRow(context);
  }

  ProgramStatement bind(ProgramNode node) {
    return switch (node) {
      case ProgramNode.Complete(ProgramStatement statement) -> statement;
      case ProgramNode.CallNode call -> call(call);
      case ProgramNode.DoNode(List<ExpressionNode> values) ->
          new ProgramStatement.Do(oneRow.bind(values));
      case ProgramNode.SelectIntoNode into -> selectInto(into);
      case ProgramNode.SelectAssigningNode assigning ->
          new AssigningBinder(context, assigning).bind();
      case ProgramNode.SignalNode signal ->
          new ProgramStatement.Raise(
              signal.again(), signal.sqlState(), signal.items(), oneRow.bind(signal.values()));
      case ProgramNode.GetConditionNode get ->
          new ProgramStatement.GetCondition(
              get.stacked(),
              oneRow.query(
                  List.of(Coercions.cast(oneRow.binder().bind(get.number()), SqlType.BIGINT))),
              get.targets(),
              get.items());
      case ProgramNode.PrepareNode(String name, ExpressionNode text) ->
          new ProgramStatement.Prepare(name, oneRow.bind(List.of(text)));
    };
  }

  private Statement.Select select(StatementNode.SelectNode select) {
    QueryBinder.Bound bound = new QueryBinder(context).bind(select.query());
    return new Statement.Select(
        context.finish(bound.plan()), bound.columns(), select.timeLimitMillis());
  }

  private ProgramStatement selectInto(ProgramNode.SelectIntoNode into) {
    Statement.Select select = select(into.select());
    if (select.columns().size() != into.targets().size()) {
      throw new SqlException(
          ErrorCode.DIFFERENT_COLUMN_COUNTS,
          "The SELECT and its INTO have different numbers of columns");
    }
    return new ProgramStatement.SelectInto(select, into.targets());
  }

  private ProgramStatement call(ProgramNode.CallNode call) {
    ProcedureSchema procedure = ProcedureBinder.find(context, call.procedure());
    String name = procedure.database() + "." + procedure.name();
    if (call.arguments().size() != procedure.parameters().size()) {
      throw new SqlException(
          ErrorCode.WRONG_CALL_ARGUMENT_COUNT,
          "Incorrect number of arguments for PROCEDURE %s; expected %d, got %d"
              .formatted(name, procedure.parameters().size(), call.arguments().size()));
    }
    ExpressionBinder binder = oneRow.binder();
    List<Expression> arguments = new ArrayList<>();
    List<ProgramStatement.Output> outputs = new ArrayList<>();
    for (ProcedureSchema.Parameter parameter : procedure.parameters()) {
      int index = arguments.size();
      ExpressionNode argument = call.arguments().get(index);
      arguments.add(
          parameter.mode() == ProcedureSchema.Mode.OUT
              ? Literals.NULL
              : binder.withLiteralsAsParameters(true).bindFor(argument, parameter.type()));
      if (parameter.mode() != ProcedureSchema.Mode.IN) {
        outputs.add(output(index, argument, name));
      }
    }
    return new ProgramStatement.Call(procedure, oneRow.query(arguments), List.copyOf(outputs));
  }

  private static ProgramStatement.Output output(
      int parameter, ExpressionNode argument, String procedure) {
    return switch (argument) {
      case ExpressionNode.VariableValue(Variable variable)
          when variable.scope() == Variable.Scope.USER
              || variable.scope() == Variable.Scope.LOCAL ->
          new ProgramStatement.Output(parameter, variable, -1);
      case ExpressionNode.Placeholder(int index) ->
          new ProgramStatement.Output(parameter, null, index);
      default ->
          throw new SqlException(
              ErrorCode.OUTPUT_NOT_A_VARIABLE,
              "OUT or INOUT argument %d for routine %s is not a variable"
                  .formatted(parameter + 1, procedure));
    };
  }
}
