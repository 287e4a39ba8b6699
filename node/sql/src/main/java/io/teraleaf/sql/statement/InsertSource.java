package io.teraleaf.sql.statement;

import io.teraleaf.sql.plan.Query;
import java.util.List;

/** The rows of an INSERT, not yet converted to the types of their columns. */
public sealed interface InsertSource {
  record FromQuery(Query query) implements InsertSource {}

  /**
   * A VALUES list, by column. Each cell converts from its own type, so a column is split into
   * groups of like cells, which between them hold each row once.
   *
   * @param subqueries those that computed cells use; they run first
   */
  record Rows(int rowCount, List<List<Cells>> columns, List<Query.Subquery> subqueries)
      implements InsertSource {}
}
