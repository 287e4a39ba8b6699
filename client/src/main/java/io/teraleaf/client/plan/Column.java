package io.teraleaf.client.plan;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column of the table that takes the rows.
 *
 * @param type as SQL spells it
 */
public record Column(String name, String type, boolean nullable, boolean generated) {
  private static final Pattern SCALE = Pattern.compile("(\\d+) *\\)");

  public enum Kind {
    INTEGER,
    DECIMAL,
    FLOAT,
    BIT,
    DATE,
    DATETIME,
    TIMESTAMP,
    TIME,
    TEXT,
    BINARY,
    JSON;

    boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == FLOAT || this == BIT;
    }

    boolean hasDate() {
      return this == DATE || this == DATETIME || this == TIMESTAMP;
    }
  }

  public Column(String name, String type) {
    this(name, type, !type.toUpperCase(Locale.ROOT).matches(".*(NOT NULL|PRIMARY KEY).*"), false);
  }

  public Kind kind() {
    return switch (type.toLowerCase(Locale.ROOT).split("[^a-z]", 2)[0]) {
      case "tinyint", "smallint", "mediumint", "int", "integer", "bigint" -> Kind.INTEGER;
      case "bool", "boolean", "serial", "year" -> Kind.INTEGER;
      case "decimal", "numeric", "dec", "fixed" -> Kind.DECIMAL;
      case "float", "double", "real" -> Kind.FLOAT;
      case "bit" -> Kind.BIT;
      case "date" -> Kind.DATE;
      case "datetime" -> Kind.DATETIME;
      case "timestamp" -> Kind.TIMESTAMP;
      case "time" -> Kind.TIME;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Kind.BINARY;
      case "json" -> Kind.JSON;
      default -> Kind.TEXT;
    };
  }

  /** The digits that a decimal or a time keeps after the point. */
  int scale() {
    Matcher last = SCALE.matcher(type);
    boolean given = last.find() && (kind() != Kind.DECIMAL || type.contains(","));
    return given ? Integer.parseInt(last.group(1)) : 0;
  }
}
