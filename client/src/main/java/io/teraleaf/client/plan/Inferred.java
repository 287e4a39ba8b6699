package io.teraleaf.client.plan;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the values of a new column are, over one file or several. */
final class Inferred {
  private static final int VARCHAR_LENGTH = 255;
  private static final int TEXT_BYTES = 65_535;
  private static final int MAX_BYTES_PER_CHARACTER = 4;

  enum Kind {
    NOTHING,
    BOOLEAN,
    NUMBER,
    DATE,
    TIME,
    BYTES,
    JSON,
    TEXT
  }

  final Digits digits = new Digits();
  Kind kind = Kind.NOTHING;
  @Nullable String declaredType;
  int maxLength;
  boolean hasTime;
  int fractionDigits;

  void add(Inferred other) {
    if (kind == Kind.NOTHING && declaredType == null) {
      declaredType = other.declaredType;
    } else if (!Objects.equals(declaredType, other.declaredType)
        && (other.kind != Kind.NOTHING || other.declaredType != null)) {
      declaredType = null;
    }
    if (kind == Kind.NOTHING || other.kind == Kind.JSON) {
      kind = other.kind;
    } else if (other.kind != Kind.NOTHING && other.kind != kind && kind != Kind.JSON) {
      kind = Kind.TEXT;
    }
    digits.add(other.digits);
    maxLength = Math.max(maxLength, other.maxLength);
    hasTime |= other.hasTime;
    fractionDigits = Math.max(fractionDigits, other.fractionDigits);
  }

  String sqlType() {
    if (declaredType != null) {
      return declaredType;
    }
    String precision = fractionDigits == 0 ? "" : fractionDigits <= 3 ? "(3)" : "(6)";
    return switch (kind) {
      case BOOLEAN -> "BOOLEAN";
      case NUMBER -> Objects.requireNonNullElse(digits.sqlType(), textType());
      case DATE -> hasTime ? "DATETIME" + precision : "DATE";
      case TIME -> "TIME" + precision;
      case BYTES -> maxLength <= VARCHAR_LENGTH ? "VARBINARY(" + VARCHAR_LENGTH + ")" : "LONGBLOB";
      case JSON -> "JSON";
      case NOTHING, TEXT -> textType();
    };
  }

  private String textType() {
    if (maxLength <= VARCHAR_LENGTH) {
      return "VARCHAR(" + VARCHAR_LENGTH + ")";
    }
    return maxLength <= TEXT_BYTES / MAX_BYTES_PER_CHARACTER ? "TEXT" : "LONGTEXT";
  }
}
