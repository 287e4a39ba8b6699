package io.teraleaf.mysql.protocol;

import io.teraleaf.core.type.TypeKind;

/** The numbers by which the protocol names types. */
final class WireTypes {
  static final int OLD_DECIMAL = 0;
  static final int TINY = 1;
  static final int SHORT = 2;
  static final int LONG = 3;
  static final int FLOAT = 4;
  static final int DOUBLE = 5;
  static final int NULL = 6;
  static final int TIMESTAMP = 7;
  static final int LONG_LONG = 8;
  static final int INT24 = 9;
  static final int DATE = 10;
  static final int TIME = 11;
  static final int DATETIME = 12;
  static final int YEAR = 13;
  static final int VARCHAR = 15;
  static final int BIT = 16;
  static final int BOOL = 244;
  static final int JSON = 245;
  static final int DECIMAL = 246;
  static final int ENUM = 247;
  static final int SET = 248;
  static final int TINY_BLOB = 249;
  static final int MEDIUM_BLOB = 250;
  static final int LONG_BLOB = 251;
  static final int BLOB = 252;
  static final int VAR_STRING = 253;
  static final int STRING = 254;
  static final int GEOMETRY = 255;

  private WireTypes() {}

  static int of(TypeKind kind) {
    return switch (kind) {
      case TINYINT -> TINY;
      case SMALLINT -> SHORT;
      case MEDIUMINT -> INT24;
      case INT -> LONG;
      case BIGINT -> LONG_LONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case DECIMAL -> DECIMAL;
      case NULL -> NULL;
      case DATE -> DATE;
      case TIME -> TIME;
      case DATETIME -> DATETIME;
      case TIMESTAMP -> TIMESTAMP;
      case YEAR -> YEAR;
      case BIT -> BIT;
      case JSON -> JSON;
      // Flags tell these apart.
      case CHAR, ENUM, SET -> STRING;
      case VARCHAR -> VAR_STRING;
      case TEXT -> BLOB;
    };
  }

  static boolean isText(int type) {
    return switch (type) {
      case VARCHAR, VAR_STRING, STRING, JSON, ENUM, SET -> true;
      default -> false;
    };
  }

  static boolean isBinary(int type) {
    return switch (type) {
      case TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB, BIT, GEOMETRY -> true;
      default -> false;
    };
  }
}
