package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Members;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;

/** Tells the changes of type after which every stored value, and its hash, means what it did. */
final class Widening {
  private static final int MAX_BYTES_PER_CHARACTER = 4;

  private Widening() {}

  static boolean keepsValues(SqlType from, SqlType to) {
    if (from.layout() != to.layout() || !keepsText(from.collation(), to.collation())) {
      return false;
    }
    return switch (to.kind()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL ->
          (from.isPlainInteger() || from.kind() == TypeKind.DECIMAL)
              && from.scale() == to.scale()
              && (from.unsigned() || !to.unsigned())
              && Decimals.minimum(to).compareTo(Decimals.minimum(from)) <= 0
              && Decimals.maximum(to).compareTo(Decimals.maximum(from)) >= 0;
      case DOUBLE ->
          from.equals(to) || (!to.display().fixesDecimals() && (from.unsigned() || !to.unsigned()));
      // A BINARY is padded to its length.
      case CHAR ->
          from.kind() == TypeKind.CHAR
              && (from.hasBinaryText()
                  ? to.length() == from.length()
                  : to.length() >= from.length());
      case VARCHAR ->
          (from.kind() == TypeKind.CHAR || from.kind() == TypeKind.VARCHAR)
              && to.length() >= from.length();
      case TEXT -> from.isPlainString() && to.length() >= mostBytes(from);
      case ENUM, SET -> from.kind() == to.kind() && startsWith(to.members(), from.members());
      case TIME, DATETIME, TIMESTAMP -> from.kind() == to.kind() && to.scale() >= from.scale();
      default -> from.equals(to);
    };
  }

  /** Text of every character set is stored as UTF-8. */
  private static boolean keepsText(Collation from, Collation to) {
    return from.order() == to.order()
        && (from.characterSet() == to.characterSet() || to.characterSet() == CharacterSet.UTF8MB4);
  }

  private static long mostBytes(SqlType type) {
    return type.kind() == TypeKind.TEXT || type.hasBinaryText()
        ? type.length()
        : type.length() * MAX_BYTES_PER_CHARACTER;
  }

  private static boolean startsWith(Members all, Members first) {
    return all.size() >= first.size() && all.names().subList(0, first.size()).equals(first.names());
  }
}
