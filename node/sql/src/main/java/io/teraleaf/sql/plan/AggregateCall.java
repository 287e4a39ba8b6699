package io.teraleaf.sql.plan;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import java.util.List;

/**
 * One aggregate. Partial results are plain columns that a second aggregate combines, and AVG is
 * planned as a SUM and a COUNT, so no state has a format of its own.
 *
 * @param arguments none for {@code COUNT(*)}, several only for COUNT DISTINCT, and otherwise one
 */
public record AggregateCall(Kind kind, List<Expression> arguments, boolean distinct, SqlType type) {
  public enum Kind {
    /** The rows in which no argument is NULL. */
    COUNT,
    /** Adds up partial counts: a BIGINT that is zero, not NULL, over no rows. */
    MERGE_COUNTS,
    /** Of an exact argument, a DECIMAL of its scale in the WIDE layout; else a DOUBLE. */
    SUM,
    MIN,
    MAX,
    /** The value in some row of the group; not NULL if there is a choice. */
    ANY_VALUE
  }
}
