package io.teraleaf.server.information;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.text.CharacterSets;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns in which listings take a type apart. */
final class TypeColumns {

  /** MySQL says so even of an unsigned one, which can have eight. */
  private static final int MEDIUMINT_DIGITS = 7;

  private static final int FLOAT_DIGITS = 12;
  private static final int DOUBLE_DIGITS = 22;

  private TypeColumns() {}

  static <T> ListedTable<T> add(
      ListedTable<T> table, Function<T, SqlType> typeOf, SqlType precisionType, SqlType scaleType) {
    return table
        .word("DATA_TYPE", thing -> name(typeOf.apply(thing)))
        .number("CHARACTER_MAXIMUM_LENGTH", thing -> length(typeOf.apply(thing)))
        .number("CHARACTER_OCTET_LENGTH", thing -> octetLength(typeOf.apply(thing)))
        .number("NUMERIC_PRECISION", precisionType, thing -> precision(typeOf.apply(thing)))
        .number("NUMERIC_SCALE", scaleType, thing -> scale(typeOf.apply(thing)))
        .ordinal("DATETIME_PRECISION", thing -> timeScale(typeOf.apply(thing)))
        .word("CHARACTER_SET_NAME", thing -> characterSet(collation(typeOf.apply(thing))))
        .word("COLLATION_NAME", thing -> collation(typeOf.apply(thing)));
  }

  /** Empty for the result that a procedure lacks. */
  private static String name(SqlType type) {
    return type.kind() == TypeKind.NULL ? "" : type.toString().replaceFirst("(?s)[( ].*", "");
  }

  private static @Nullable Long length(SqlType type) {
    return isText(type) ? Long.valueOf(type.length()) : null;
  }

  private static boolean isText(SqlType type) {
    return type.isString() && !type.isJson();
  }

  private static @Nullable Integer scale(SqlType type) {
    if (type.display().fixesDecimals()) {
      return type.display().decimals();
    }
    return hasScale(type) ? type.scale() : null;
  }

  private static boolean hasScale(SqlType type) {
    return type.isPlainInteger() || type.kind() == TypeKind.DECIMAL;
  }

  private static @Nullable Integer timeScale(SqlType type) {
    return type.isTemporal() && type.kind() != TypeKind.DATE ? type.scale() : null;
  }

  private static @Nullable String collation(SqlType type) {
    return isText(type) && type.collation() != Collation.BINARY ? type.collation().sqlName() : null;
  }

  private static @Nullable String characterSet(@Nullable String collation) {
    return collation == null ? null : CharacterSets.characterSetOf(collation);
  }

  private static @Nullable Long octetLength(SqlType type) {
    if (!isText(type)) {
      return null;
    }
    return type.length()
        * (type.kind() == TypeKind.TEXT ? 1 : type.collation().characterSet().maxBytes());
  }

  private static @Nullable Integer precision(SqlType type) {
    if (type.display().fixesDecimals()) {
      return type.display().width();
    }
    if (type.isFloating()) {
      return type.kind() == TypeKind.FLOAT ? FLOAT_DIGITS : DOUBLE_DIGITS;
    }
    if (type.kind() == TypeKind.BIT) {
      return (int) type.length();
    }
    if (type.kind() == TypeKind.MEDIUMINT) {
      return MEDIUMINT_DIGITS;
    }
    return hasScale(type) ? type.precision() : null;
  }
}
