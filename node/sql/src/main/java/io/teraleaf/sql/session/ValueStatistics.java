package io.teraleaf.sql.session;

/**
 * The values that some columns of a table have together.
 *
 * @param distinct how many there are, not counting those with a NULL
 * @param nullShare the share of rows with a NULL in any of the columns
 * @param skewed whether some value is clearly more or less common than the average one
 */
public record ValueStatistics(double distinct, double nullShare, boolean skewed) {}
