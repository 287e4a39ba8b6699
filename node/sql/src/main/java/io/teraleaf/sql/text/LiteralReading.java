package io.teraleaf.sql.text;

import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.SessionView;

/** What the word or sign before a literal token makes of it. */
public enum LiteralReading {
  PLAIN,
  /** TRUE or FALSE, which are 1 and 0 but to JSON. */
  TRUTH,
  NEGATED,
  /** A string on a connection whose collation is exact. */
  EXACT_TEXT,
  DATE,
  TIME,
  TIMESTAMP;

  /**
   * Reads a literal.
   *
   * @param session gives the time zone to which a time with an offset is shifted, and the date
   *     order
   */
  public Literal apply(Literal written, SessionView session) {
    return switch (this) {
      case PLAIN, TRUTH -> written;
      case EXACT_TEXT ->
          new Literal(written.value(), written.type().withCollation(Collation.EXACT_LITERAL));
      case NEGATED -> Literals.negated(written);
      case DATE, TIME, TIMESTAMP -> temporal((Value.OfBytes) written.value(), session);
    };
  }

  private Literal temporal(Value.OfBytes written, SessionView session) {
    byte[] bytes = written.value();
    String text = written.text().strip();
    TemporalParser parser =
        new TemporalParser(Temporals.zone(session.timeZone()), session.dateOrder());
    long micros =
        this == TIME
            ? parser.parseTime(bytes, 0, bytes.length)
            : parser.parseDateTime(bytes, 0, bytes.length);
    if (micros == TemporalParser.INVALID
        || parser.hasJunk()
        || (this == DATE && parser.hasTime())) {
      throw new SqlException(
          ErrorCode.WRONG_VALUE,
          "Incorrect %s value: '%s'"
              .formatted(
                  this == TIMESTAMP ? "DATETIME" : name(),
                  SqlText.excerpt(text, 0, text.length(), 128)));
    }
    if (this == DATE) {
      return new Literal(Value.of(Temporals.dayOf(micros)), SqlType.DATE);
    }
    int scale = Math.min(parser.fractionDigits(), SqlType.MAX_TIME_SCALE);
    return new Literal(
        Value.of(micros), this == TIME ? SqlType.time(scale) : SqlType.datetime(scale));
  }
}
