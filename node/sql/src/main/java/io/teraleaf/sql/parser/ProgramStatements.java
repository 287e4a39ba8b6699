package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ConditionItem;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Builds the statements that serve procedures, but work outside them too, from the parse tree. */
final class ProgramStatements {
  private final Source source;
  private final ExpressionBuilder expressions;

  ProgramStatements(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  ProgramNode statement(SqlParser.ProgramStatementContext context) {
    return switch (context) {
      case SqlParser.CallProcedureContext call ->
          new ProgramNode.CallNode(
              Source.table(call.tableName()), expressions.expressions(call.expression()));
      case SqlParser.DoValuesContext values ->
          new ProgramNode.DoNode(expressions.expressions(values.expression()));
      case SqlParser.SignalContext signal -> signal(signal);
      case SqlParser.GetDiagnosticsContext get -> diagnostics(get);
      case SqlParser.PrepareContext prepare ->
          new ProgramNode.PrepareNode(
              statementName(prepare.identifier()),
              prepare.USER_VARIABLE() != null
                  ? new ExpressionNode.VariableValue(Source.userVariable(prepare.getStop()))
                  : ExpressionNode.Constant.fixed(
                      Literals.of(
                          prepare.STRING().stream()
                              .map(part -> SqlText.unquote(part.getText()))
                              .collect(Collectors.joining()))));
      case SqlParser.ExecuteContext execute ->
          new ProgramNode.Complete(
              new ProgramStatement.Execute(
                  statementName(execute.identifier()),
                  execute.USER_VARIABLE().stream()
                      .map(each -> Source.userVariable(each.getSymbol()))
                      .toList()));
      case SqlParser.DeallocateContext deallocate ->
          new ProgramNode.Complete(
              new ProgramStatement.Deallocate(statementName(deallocate.identifier())));
      default -> throw new AssertionError(context.getClass());
    };
  }

  private static String statementName(SqlParser.IdentifierContext name) {
    return Source.name(name).toLowerCase(Locale.ROOT);
  }

  private ProgramNode signal(SqlParser.SignalContext signal) {
    SqlParser.SignalledContext signalled = signal.signalled();
    if (signalled != null && signalled.sqlState() == null) {
      throw ProgramNames.undefined(Source.name(signalled));
    }
    Set<ConditionItem> items = new LinkedHashSet<>();
    for (SqlParser.IdentifierContext name : signal.identifier()) {
      ConditionItem item = item(ConditionItem.class, name);
      if (item == ConditionItem.RETURNED_SQLSTATE) {
        throw source.errorAt(name.getStart());
      }
      if (!items.add(item)) {
        throw new SqlException(
            ErrorCode.DUPLICATE_SIGNAL_ITEM, "Duplicate condition information item '" + item + "'");
      }
    }
    return new ProgramNode.SignalNode(
        signal.again != null,
        signalled == null ? null : sqlState(signalled.sqlState()),
        List.copyOf(items),
        expressions.expressions(signal.expression()));
  }

  static String sqlState(SqlParser.SqlStateContext context) {
    String state = SqlText.unquote(context.STRING().getText());
    if (!state.matches("(?!00)[0-9A-Z]{5}")) {
      throw new SqlException(ErrorCode.BAD_SQLSTATE, "Bad SQLSTATE: '" + state + "'");
    }
    return state;
  }

  private ProgramNode diagnostics(SqlParser.GetDiagnosticsContext get) {
    List<Variable> targets = get.receiver().stream().map(source::target).toList();
    return get.expression() == null
        ? new ProgramNode.Complete(
            new ProgramStatement.GetCounts(
                get.stacked != null,
                targets,
                get.identifier().stream()
                    .map(name -> item(ProgramStatement.Count.class, name))
                    .toList()))
        : new ProgramNode.GetConditionNode(
            get.stacked != null,
            expressions.expression(get.expression()),
            targets,
            get.identifier().stream().map(name -> item(ConditionItem.class, name)).toList());
  }

  private <T extends Enum<T>> T item(Class<T> kind, SqlParser.IdentifierContext name) {
    return Arrays.stream(kind.getEnumConstants())
        .filter(item -> item.name().equalsIgnoreCase(name.getText()))
        .findAny()
        .orElseThrow(() -> source.errorAt(name.getStart()));
  }
}
