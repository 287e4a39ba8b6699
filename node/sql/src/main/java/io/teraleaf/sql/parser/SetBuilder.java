package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.SetNode;
import io.teraleaf.sql.ast.StatementNode.VariableAssignment;
import io.teraleaf.sql.parser.SqlParser.CharacterSetNameContext;
import io.teraleaf.sql.parser.SqlParser.CharacteristicContext;
import io.teraleaf.sql.parser.SqlParser.IsolationLevelContext;
import io.teraleaf.sql.parser.SqlParser.ScopeContext;
import io.teraleaf.sql.parser.SqlParser.SetCharacterSetContext;
import io.teraleaf.sql.parser.SqlParser.SetItemContext;
import io.teraleaf.sql.parser.SqlParser.SetNamesContext;
import io.teraleaf.sql.parser.SqlParser.SetTransactionContext;
import io.teraleaf.sql.parser.SqlParser.SetVariableContext;
import io.teraleaf.sql.parser.SqlParser.SetVariablesContext;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.session.Variable.Scope;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds every form of SET as assignments to variables. */
final class SetBuilder {
  private SetBuilder() {}

  static StatementNode transaction(SetTransactionContext context) {
    Scope scope = context.scope() == null ? Scope.NEXT_TRANSACTION : scope(context.scope());
    return new SetNode(
        context.characteristic().stream().map(setting -> characteristic(scope, setting)).toList());
  }

  private static VariableAssignment characteristic(Scope scope, CharacteristicContext context) {
    IsolationLevelContext level = context.isolationLevel();
    if (level == null) {
      return new VariableAssignment(
          new Variable(scope, "transaction_read_only"),
          word(context.accessMode().only == null ? "OFF" : "ON"));
    }
    String name =
        Source.upperCase(level.getStart())
            + (level.getChildCount() == 1 ? "" : "-" + Source.upperCase(level.getStop()));
    return new VariableAssignment(new Variable(scope, "transaction_isolation"), word(name));
  }

  static StatementNode variables(SetVariablesContext context, ExpressionBuilder expressions) {
    List<VariableAssignment> assignments = new ArrayList<>();
    // A scope word also holds for the plain names that follow it.
    Scope scope = Scope.SESSION;
    for (SetItemContext item : context.setItem()) {
      switch (item) {
        case SetNamesContext names -> {
          for (String part : List.of("client", "connection", "results")) {
            assignments.add(characterSet("character_set_" + part, names.characterSetName()));
          }
          if (names.collation() != null) {
            assignments.add(
                characterSet("collation_connection", names.collation().characterSetName()));
          }
        }
        case SetCharacterSetContext set -> {
          assignments.add(characterSet("character_set_client", set.characterSetName()));
          assignments.add(characterSet("character_set_connection", null));
          assignments.add(characterSet("character_set_results", set.characterSetName()));
        }
        case SetVariableContext set -> {
          scope = set.scope() == null ? scope : scope(set.scope());
          assignments.add(assignment(set, scope, expressions));
        }
        default -> throw new AssertionError(item.getClass());
      }
    }
    return new SetNode(List.copyOf(assignments));
  }

  private static VariableAssignment assignment(
      SetVariableContext set, Scope scope, ExpressionBuilder expressions) {
    Variable variable =
        set.variable() == null
            ? new Variable(scope, Source.name(set.identifier()).toLowerCase(Locale.ROOT))
            : Source.variable(set.variable());
    boolean system = variable.scope() != Scope.USER;
    if (system && variable.name().equals("password")) {
      throw SqlException.notSupported("SET PASSWORD");
    }
    if (set.word != null) {
      return new VariableAssignment(variable, word(set.word.getText()));
    }
    ExpressionNode value = expressions.expression(set.expression());
    return new VariableAssignment(
        variable,
        system && value instanceof ExpressionNode.ColumnName bare && bare.table() == null
            ? word(bare.name())
            : value);
  }

  private static VariableAssignment characterSet(
      String variable, @Nullable CharacterSetNameContext name) {
    return new VariableAssignment(
        new Variable(Scope.SESSION, variable),
        name == null ? new ExpressionNode.DefaultWord() : word(Source.name(name)));
  }

  private static Scope scope(ScopeContext context) {
    return context.global == null ? Scope.SESSION : Scope.GLOBAL;
  }

  private static ExpressionNode word(String word) {
    return ExpressionNode.Constant.fixed(Literals.of(word));
  }
}
