package io.teraleaf.core.type;

import java.util.Arrays;

/** The families of SQL types. Stored and sent by {@link #id()}, which never changes. */
public enum TypeKind {
  /** The type of a bare NULL. */
  NULL(0),
  TINYINT(1),
  SMALLINT(2),
  MEDIUMINT(3),
  INT(4),
  BIGINT(5),
  DECIMAL(6),
  FLOAT(7),
  DOUBLE(8),
  /** BINARY under the binary collation. */
  CHAR(9),
  /** VARBINARY under the binary collation. */
  VARCHAR(10),
  /** TINYTEXT to LONGTEXT by length; the BLOB family under the binary collation. */
  TEXT(11),
  DATE(12),
  TIME(13),
  DATETIME(14),
  /** An instant: held in UTC and shown in the connection's time zone. */
  TIMESTAMP(15),
  /** Held as the member's text. As a number it is the member's position, from one. */
  ENUM(16),
  /** Held as its members' texts, in their order, between commas. As a number, a bit for each. */
  SET(17),
  /** An unsigned integer: zero, or 1901 to 2155. */
  YEAR(18),
  /** An unsigned integer, whose text is its bytes. */
  BIT(19),
  /** Held as its text in normal form. */
  JSON(20);

  private final int id;

  TypeKind(int id) {
    this.id = id;
  }

  public int id() {
    return id;
  }

  public static TypeKind ofId(int id) {
    return Arrays.stream(values())
        .filter(kind -> kind.id == id)
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("unknown type " + id));
  }
}
