package io.teraleaf.core.schema;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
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

  /** Between the table's name and a number, in the name of a constraint that was given none. */
  public static final String CHECK_INFIX = "_chk_";

  public static final String FOREIGN_KEY_INFIX = "_ibfk_";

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

  /** Those that hold, and that users are shown. */
  public List<ForeignKey> readyForeignKeys() {
    return foreignKeys.isEmpty()
        ? foreignKeys
        : foreignKeys.stream().filter(key -> !key.validating()).toList();
  }

  public Constraints withoutValidating() {
    return foreignKeys.isEmpty() ? this : withForeignKeys(readyForeignKeys());
  }

  /** Whether a name is a stem and then a number. */
  public static boolean isNumbered(String name, String stem) {
    return name.startsWith(stem) && name.substring(stem.length()).matches("[0-9]{1,18}");
  }

  public static SqlException duplicateCheck(String name) {
    return new SqlException(
        ErrorCode.DUPLICATE_CHECK, "Duplicate check constraint name '" + name + "'.");
  }

  public static SqlException duplicateForeignKey(String name) {
    return new SqlException(
        ErrorCode.DUPLICATE_FOREIGN_KEY, "Duplicate foreign key constraint name '" + name + "'");
  }

  public static SqlException temporaryChild() {
    return new SqlException(
        ErrorCode.CANNOT_ADD_FOREIGN_KEY, "Cannot add foreign key constraint to a temporary table");
  }

  public static SqlException missingParent(String table) {
    return new SqlException(
        ErrorCode.MISSING_PARENT_TABLE, "Failed to open the referenced table '" + table + "'");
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
