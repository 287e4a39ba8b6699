package io.teraleaf.execution.expression;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that one run of a plan is given.
 *
 * @param subqueries the result of each uncorrelated subquery that has run
 * @param statementMicros when the statement began, in microseconds since 1970 UTC
 * @param timeZone the connection's time zone
 * @param session present where the connection is
 */
public record Bindings(
    List<Value> parameters,
    List<ColumnVector> subqueries,
    long statementMicros,
    String timeZone,
    DateOrder dateOrder,
    SqlMode mode,
    @Nullable SessionLink session) {
  public Bindings withMore(List<Value> moreParameters) {
    return new Bindings(
        Lists.concat(parameters, moreParameters),
        subqueries,
        statementMicros,
        timeZone,
        dateOrder,
        mode,
        session);
  }

  /** For work that is done away from the connection, and reads no date with its year last. */
  public Bindings(
      List<Value> parameters,
      List<ColumnVector> subqueries,
      long statementMicros,
      String timeZone) {
    this(parameters, subqueries, statementMicros, timeZone, DateOrder.NONE, SqlMode.DEFAULT, null);
  }
}
