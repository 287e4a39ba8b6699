package io.teraleaf.core.schema;

/**
 * A condition that is not false for any row.
 *
 * @param enforced false after {@code NOT ENFORCED}
 * @param validating whether ALTER TABLE is still testing the rows that were there before
 */
public record CheckConstraint(
    String name, StoredExpression condition, boolean enforced, boolean validating) {
  public CheckConstraint withName(String other) {
    return new CheckConstraint(other, condition, enforced, validating);
  }

  public CheckConstraint withValidating(boolean still) {
    return new CheckConstraint(name, condition, enforced, still);
  }
}
