package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Checks the names and comments that a statement gives to new things. */
final class Identifiers {
  private Identifiers() {}

  static String checkDatabase(String name) {
    return check(name, ErrorCode.BAD_DATABASE_NAME, "database");
  }

  static String checkTable(String name) {
    return check(name, ErrorCode.BAD_TABLE_NAME, "table");
  }

  static String checkColumn(String name) {
    return check(name, ErrorCode.BAD_COLUMN_NAME, "column");
  }

  static String checkIndex(String name) {
    if (name.equalsIgnoreCase(IndexSchema.PRIMARY_NAME)) {
      throw new SqlException(ErrorCode.BAD_INDEX_NAME, "Incorrect index name '" + name + "'");
    }
    return check(name, ErrorCode.BAD_INDEX_NAME, "index");
  }

  static void checkComment(String comment, int maxLength, ErrorCode code, String subject) {
    if (comment.codePointCount(0, comment.length()) > maxLength) {
      throw new SqlException(
          code, "Comment for %s is too long (max = %s)".formatted(subject, maxLength));
    }
  }

  private static String check(String name, ErrorCode code, String kind) {
    String shown = SqlText.excerpt(name, 0, name.length(), 100);
    if (name.codePointCount(0, name.length()) > TableSchema.MAX_NAME_LENGTH) {
      throw new SqlException(
          ErrorCode.NAME_TOO_LONG, "Identifier name '" + shown + "' is too long");
    }
    if (!isValid(name)) {
      throw new SqlException(code, "Incorrect " + kind + " name '" + shown + "'");
    }
    return name;
  }

  static String checkProcedure(String name) {
    return check(name, ErrorCode.BAD_ROUTINE_NAME, "routine");
  }

  static boolean isValid(String name) {
    return !name.isEmpty()
        && !name.endsWith(" ")
        && name.indexOf('\0') < 0
        && name.codePointCount(0, name.length()) <= TableSchema.MAX_NAME_LENGTH;
  }

  static void checkDistinct(List<String> columnNames) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : columnNames) {
      if (!seen.add(name)) {
        throw new SqlException(ErrorCode.DUPLICATE_COLUMN, "Duplicate column name '" + name + "'");
      }
    }
  }
}
