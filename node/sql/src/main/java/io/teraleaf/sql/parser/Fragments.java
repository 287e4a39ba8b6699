package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.program.Catch;
import io.teraleaf.sql.program.Fragment;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.TextEdits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;

/** Cuts the statements and expressions out of a procedure's body, each to be planned by itself. */
final class Fragments {
  private final Source source;
  private final List<Fragment> all = new ArrayList<>();

  Fragments(Source source) {
    this.source = source;
  }

  List<Fragment> all() {
    return List.copyOf(all);
  }

  Fragment statement(ParserRuleContext statement, ProgramNames names) {
    return cut("", statement, "", names, Map.of());
  }

  Fragment assignment(SqlParser.SetItemContext item, ProgramNames names) {
    return cut("SET ", item, "", names, Map.of());
  }

  Fragment value(SqlParser.ExpressionContext value, ProgramNames names) {
    return cut("DO ", value, "", names, Map.of());
  }

  Fragment condition(SqlParser.ExpressionContext condition, ProgramNames names) {
    return cut("DO (", condition, ") IS TRUE", names, Map.of());
  }

  /** Whether the subject of a CASE equals a value. */
  Fragment equality(Variable subject, SqlParser.ExpressionContext value, ProgramNames names) {
    return cut(
        "DO (" + SqlText.quoteName(subject.name()) + " = (",
        value,
        ")) IS TRUE",
        names,
        Map.of(subject.name(), subject));
  }

  private Fragment cut(
      String before,
      ParserRuleContext part,
      String after,
      ProgramNames names,
      Map<String, Variable> hidden) {
    int start = part.getStart().getStartIndex();
    TextEdits edits = new TextEdits();
    Map<String, Variable> locals = new HashMap<>(hidden);
    List<Variable> counts = new ArrayList<>();
    for (SqlParser.IdentifierContext identifier :
        Trees.all(part, SqlParser.IdentifierContext.class)) {
      String name = Source.name(identifier);
      int from = identifier.getStart().getStartIndex() - start;
      int to = identifier.getStop().getStopIndex() + 1 - start;
      switch (identifier.getParent()) {
        case SqlParser.RowCountContext _ -> {
          counts.add(names.variable(name));
          edits.replace(from, to, "?");
        }
        case SqlParser.SignalledContext _ ->
            edits.replace(from, to, " SQLSTATE '" + sqlState(names.condition(name)) + "'");
        default ->
            names
                .findVariable(name)
                .ifPresent(variable -> locals.put(ProgramNames.key(name), variable));
      }
    }
    String text = edits.applyTo(source.sql().substring(start, part.getStop().getStopIndex() + 1));
    all.add(
        new Fragment(all.size(), before + text + after, Map.copyOf(locals), List.copyOf(counts)));
    return all.getLast();
  }

  private static String sqlState(Catch condition) {
    if (condition instanceof Catch.State(String sqlState)) {
      return sqlState;
    }
    throw new SqlException(
        ErrorCode.SIGNAL_NEEDS_SQLSTATE,
        "SIGNAL/RESIGNAL can only use a CONDITION defined with SQLSTATE");
  }
}
