package io.teraleaf.core.schema;

import io.teraleaf.core.type.SqlMode;
import java.util.List;

/**
 * A view.
 *
 * @param query its text, in which no {@code *} is left and a table without a database is in the
 *     view's
 * @param syntaxMode that of the connection which made it, which decides what its operators mean
 * @param columns with the types that they had when the view was made
 * @param renames whether the columns have other names than the query gives them
 */
public record ViewSchema(
    String database,
    String name,
    String query,
    SqlMode syntaxMode,
    List<ColumnSchema> columns,
    boolean renames,
    Algorithm algorithm,
    Account definer,
    Security security,
    CheckOption checkOption) {
  /** Only shown; the optimizer treats all views alike. */
  public enum Algorithm {
    UNDEFINED,
    MERGE,
    TEMPTABLE
  }

  public enum CheckOption {
    NONE,
    LOCAL,
    CASCADED
  }

  /** The view as listings of tables and columns show it. */
  public TableSchema asTable() {
    return new TableSchema(0, database, name, columns, List.of(), List.of(), "VIEW");
  }

  ViewSchema withDatabase(String other) {
    return withName(other, name);
  }

  public ViewSchema withName(String newDatabase, String newName) {
    return new ViewSchema(
        newDatabase,
        newName,
        query,
        syntaxMode,
        columns,
        renames,
        algorithm,
        definer,
        security,
        checkOption);
  }
}
