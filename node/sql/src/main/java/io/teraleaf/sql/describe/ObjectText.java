package io.teraleaf.sql.describe;

import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.sql.text.SqlText;
import java.util.stream.Collectors;

/** Writes the definitions of views and procedures in MySQL's layout. They parse back unchanged. */
public final class ObjectText {
  private ObjectText() {}

  public static String createView(ViewSchema view) {
    return "CREATE ALGORITHM=%s %s SQL SECURITY %s VIEW %s%s AS %s%s"
        .formatted(
            view.algorithm(),
            definer(view.definer()),
            view.security(),
            SqlText.quoteName(view.name()),
            view.renames()
                ? view.columns().stream()
                    .map(column -> SqlText.quoteName(column.name()))
                    .collect(Collectors.joining(",", " (", ")"))
                : "",
            view.query(),
            view.checkOption() == ViewSchema.CheckOption.NONE
                ? ""
                : " WITH " + view.checkOption() + " CHECK OPTION");
  }

  private static String definer(Account account) {
    return "DEFINER=" + SqlText.quoteName(account.user()) + "@" + SqlText.quoteName(account.host());
  }
}
