package io.teraleaf.sql.describe;

import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.text.SqlText;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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

  public static String createProcedure(ProcedureSchema procedure) {
    ProcedureSchema.Traits traits = procedure.traits();
    StringJoiner lines = new StringJoiner("\n    ");
    lines.add(
        "CREATE %s %s %s(%s)%s"
            .formatted(
                definer(procedure.definer()),
                procedure.kind(),
                SqlText.quoteName(procedure.name()),
                procedure.parameterText(),
                returns(procedure.returns())));
    if (traits.access() != ProcedureSchema.DataAccess.CONTAINS_SQL) {
      lines.add(traits.access().words());
    }
    if (traits.deterministic()) {
      lines.add("DETERMINISTIC");
    }
    if (traits.security() != Security.DEFINER) {
      lines.add("SQL SECURITY " + traits.security());
    }
    if (!traits.comment().isEmpty()) {
      lines.add("COMMENT " + SqlText.quoteString(traits.comment(), procedure.sqlMode()));
    }
    return lines + "\n" + procedure.body();
  }

  private static String returns(@Nullable SqlType type) {
    if (type == null) {
      return "";
    }
    Collation collation = type.collation();
    return " RETURNS "
        + type
        + (collation == Collation.BINARY || type.isJson()
            ? ""
            : " CHARSET "
                + collation.characterSet().sqlName()
                + (collation.isDefault() ? "" : " COLLATE " + collation.sqlName()));
  }

  private static String definer(Account account) {
    return "DEFINER=" + AccountText.name(account);
  }
}
