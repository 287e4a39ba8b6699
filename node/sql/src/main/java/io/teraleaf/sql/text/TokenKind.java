package io.teraleaf.sql.text;

/** What the {@link Tokenizer} finds. */
public enum TokenKind {
  /** A keyword or a name. */
  WORD,
  /** A word that its place beside a dot makes a name. */
  NAME,
  QUOTED_NAME,
  USER_VARIABLE,
  STRING,
  INTEGER,
  /** A number with a point and no exponent. */
  DECIMAL,
  /** A number with an exponent. */
  APPROXIMATE,
  /** A hexadecimal or bit literal. */
  BITS,
  SYMBOL,
  END;

  public boolean isNumber() {
    return this == INTEGER || this == DECIMAL || this == APPROXIMATE;
  }

  public boolean isLiteral() {
    return isNumber() || this == STRING || this == BITS;
  }
}
