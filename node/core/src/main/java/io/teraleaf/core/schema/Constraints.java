package io.teraleaf.core.schema;

import java.util.Comparator;
import java.util.List;

/**
 * The rules of a table other than its unique keys. Both lists are in name order.
 *
 * @param referenced the table's columns that foreign keys refer to, which the catalog keeps up
 */
public record Constraints(
    List<CheckConstraint> checks, List<ForeignKey> foreignKeys, List<String> referenced) {
  public static final Constraints NONE = new Constraints(List.of(), List.of(), List.of());

  /** Of each kind. */
  public static final int MAX_PER_TABLE = 256;

  public Constraints {
    checks =
        checks.stream()
            .sorted(Comparator.comparing(CheckConstraint::name, String.CASE_INSENSITIVE_ORDER))
            .toList();
    foreignKeys =
        foreignKeys.stream()
            .sorted(Comparator.comparing(ForeignKey::name, String.CASE_INSENSITIVE_ORDER))
            .toList();
    referenced = List.copyOf(referenced);
  }

  /** Those that users are shown. */
  public List<CheckConstraint> readyChecks() {
    return checks.stream().filter(check -> !check.validating()).toList();
  }

  /** Those that users are shown. */
  public List<ForeignKey> readyForeignKeys() {
    return foreignKeys.stream().filter(key -> !key.validating()).toList();
  }

  public Constraints withChecks(List<CheckConstraint> changed) {
    return new Constraints(changed, foreignKeys, referenced);
  }

  public Constraints withForeignKeys(List<ForeignKey> changed) {
    return new Constraints(checks, changed, referenced);
  }

  public Constraints withReferenced(List<String> columns) {
    return new Constraints(checks, foreignKeys, columns);
  }
}
