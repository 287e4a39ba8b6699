package io.teraleaf.sql.statement;

import io.teraleaf.sql.expression.Expression;

/**
 * One assignment of LOAD DATA's SET clause.
 *
 * @param value reads field {@code i} of the line as column {@code i}, a TIMESTAMP in local time
 */
public record ComputedColumn(int column, Expression value) {}
