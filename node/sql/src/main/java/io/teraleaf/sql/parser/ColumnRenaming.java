package io.teraleaf.sql.parser;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.parameter.Arguments;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.TextEdits;
import java.util.function.UnaryOperator;

/** Rewrites an expression on one table's columns for their new names. */
public final class ColumnRenaming {
  private ColumnRenaming() {}

  /** Names lose their qualifiers, which would not outlast a renaming of the table. */
  public static String apply(String expression, UnaryOperator<String> newNames) {
    Source source = new Source(expression, Arguments.NONE, SqlMode.DEFAULT);
    TextEdits edits = new TextEdits();
    for (SqlParser.ColumnNameContext column :
        Trees.all(StatementParser.expressionTree(source), SqlParser.ColumnNameContext.class)) {
      String name = Source.name(column.identifier().getLast());
      String newName = newNames.apply(name);
      if (!newName.equalsIgnoreCase(name) || column.identifier().size() > 1) {
        edits.replace(
            column.getStart().getStartIndex(),
            column.getStop().getStopIndex() + 1,
            SqlText.quoteName(newName));
      }
    }
    return edits.applyTo(expression);
  }
}
