package io.teraleaf.sql.parser;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.parameter.Arguments;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.TextEdits;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Rewrites a view's query so that it names every database but the view's own. */
public final class ViewNames {
  private ViewNames() {}

  /**
   * The query as it reads within {@code home}.
   *
   * @param current where the tables without a database were found
   * @param tables the names of those tables; any other such name is a common table expression's
   */
  public static String relativeTo(
      String home, String query, @Nullable String current, Set<String> tables) {
    ParserRuleContext tree =
        StatementParser.queryTree(new Source(query, Arguments.NONE, SqlMode.DEFAULT));
    TextEdits edits = new TextEdits();
    for (ParserRuleContext part : Trees.all(tree, ParserRuleContext.class)) {
      List<SqlParser.IdentifierContext> names =
          part.getRuleContexts(SqlParser.IdentifierContext.class);
      boolean hasDatabase =
          switch (part) {
            case SqlParser.TableNameContext _, SqlParser.SelectItemContext _ -> names.size() == 2;
            case SqlParser.ColumnNameContext _ -> names.size() == 3;
            default -> false;
          };
      int start = part.getStart().getStartIndex();
      if (hasDatabase && Source.name(names.getFirst()).equals(home)) {
        // After a dot, a reserved word was a name.
        edits.replace(
            start,
            names.get(1).getStop().getStopIndex() + 1,
            SqlText.quoteName(Source.name(names.get(1))));
      } else if ((part.getParent() instanceof SqlParser.TableFactorContext
              || part.getParent() instanceof SqlParser.SimpleQueryContext)
          && part instanceof SqlParser.TableNameContext
          && !hasDatabase
          && current != null
          && !current.equals(home)
          && tables.contains(Source.name(part))) {
        edits.replace(start, start, SqlText.quoteName(current) + ".");
      }
    }
    return edits.applyTo(query);
  }
}
