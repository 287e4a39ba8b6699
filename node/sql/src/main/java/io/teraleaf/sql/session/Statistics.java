package io.teraleaf.sql.session;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** What is known of the rows of stored tables. It steers choices of speed, and may be wrong. */
public interface Statistics {
  /** Quick enough to ask for each statement. */
  long rows(TableSchema table);

  /** Changes when many of a table's rows have, or it is analyzed. As quick as {@link #rows}. */
  long version(TableSchema table);

  Optional<ValueStatistics> values(TableSchema table, List<Integer> columns);

  /**
   * The share of a sample of rows that pass all of some deterministic conditions on the table's
   * columns. If none does, that of half a row.
   */
  OptionalDouble share(TableSchema table, List<Expression> conditions, List<Value> parameters);
}
