package io.teraleaf.sql.statement;

import io.teraleaf.sql.expression.Expression;

/**
 * One assignment of a SET clause.
 *
 * @param value is yet to be converted to the column's type, a TIMESTAMP from local time; in LOAD
 *     DATA it reads field {@code i} of the line as column {@code i}
 */
public record ComputedColumn(int column, Expression value) {}
