package io.teraleaf.sql.optimizer;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.session.ValueStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** What estimates know of tables. Only their sizes are sure to be known. */
interface TableFacts {
  double rows(Plan.Scan scan);

  default Optional<ValueStatistics> values(TableSchema table, List<Integer> columns) {
    return Optional.empty();
  }

  /** See {@link Statistics#share}. */
  default OptionalDouble share(TableSchema table, List<Expression> conditions) {
    return OptionalDouble.empty();
  }
}
