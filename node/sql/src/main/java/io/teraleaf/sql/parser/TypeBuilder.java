package io.teraleaf.sql.parser;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.TypeNode;
import io.teraleaf.sql.parser.SqlParser.DataTypeContext;
import io.teraleaf.sql.parser.SqlParser.TypeOptionContext;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Builds types from the parse tree, and gives each its one name among MySQL's synonyms. */
final class TypeBuilder {
  private static final Set<String> CAST_TYPES =
      Set.of(
          "SIGNED",
          "UNSIGNED",
          "CHAR",
          "BINARY",
          "DECIMAL",
          "FLOAT",
          "DOUBLE",
          "DATE",
          "TIME",
          "DATETIME",
          "YEAR",
          "JSON");

  /** MariaDB's types that its dumps write as text, with the most characters of each. */
  private static final Map<String, Integer> HELD_AS_TEXT =
      Map.of("UUID", 36, "INET4", 15, "INET6", 45);

  private static final Map<String, String> SHORTHANDS =
      Map.of("ASCII", "latin1", "UNICODE", "ucs2", "BYTE", "binary");

  private TypeBuilder() {}

  /** The length of the CHAR that stands in for a type, if one does. */
  static Optional<Integer> standInLength(DataTypeContext context) {
    return Optional.ofNullable(HELD_AS_TEXT.get(context.getText().toUpperCase(Locale.ROOT)));
  }

  static TypeNode columnType(Source source, DataTypeContext context) {
    Optional<Integer> standIn = standInLength(context);
    if (standIn.isPresent()) {
      return new TypeNode(
          "CHAR",
          OptionalLong.of(standIn.get()),
          OptionalLong.empty(),
          false,
          false,
          false,
          "ascii",
          List.of());
    }
    TypeNode type = type(source, context);
    if (type.name().endsWith("SIGNED")) {
      throw source.errorAt(context.getStart());
    }
    return type;
  }

  static TypeNode castType(Source source, DataTypeContext context) {
    TypeNode type = type(source, context);
    if (!CAST_TYPES.contains(type.name())
        || type.unsigned()
        || (type.scale().isPresent() && !type.name().equals("DECIMAL"))) {
      throw source.errorAt(context.getStart());
    }
    return type;
  }

  /** The cast that PostgreSQL's {@code ::type} stands for. Its times keep their fractions. */
  static TypeNode postfixType(Source source, SqlParser.PostfixTypeContext context) {
    Token word = context.typeWord().getStart();
    String name =
        switch (canonicalName(Source.upperCase(word)).orElse("")) {
          case "TIMESTAMP", "DATETIME" -> "DATETIME";
          case "SMALLINT", "INT", "BIGINT", "SIGNED" -> "SIGNED";
          case "TEXT", "VARCHAR", "CHAR" -> "CHAR";
          case "FLOAT", "DOUBLE" -> "DOUBLE";
          case String other when CAST_TYPES.contains(other) -> other;
          default -> throw SqlException.notSupported("a cast to " + word.getText());
        };
    OptionalLong length = source.optionalCount(context.length);
    OptionalLong scale = source.optionalCount(context.scale);
    if ((length.isPresent() && name.matches("DATE|DOUBLE|(UN)?SIGNED|YEAR|JSON"))
        || (scale.isPresent() && !name.equals("DECIMAL"))) {
      throw source.errorAt(context.length);
    }
    if (length.isEmpty() && name.equals("DECIMAL")) {
      // PostgreSQL would keep all digits, and MySQL none after the point.
      throw SqlException.notSupported("a cast to " + word.getText() + " without a precision");
    }
    if (length.isEmpty() && name.endsWith("TIME")) {
      length = OptionalLong.of(SqlType.MAX_TIME_SCALE);
    }
    return new TypeNode(name, length, scale, false, false, false, null, List.of());
  }

  private static TypeNode type(Source source, DataTypeContext context) {
    String written =
        Source.upperCase(context.name.getStart())
            + (context.second == null ? "" : " " + Source.upperCase(context.second));
    boolean single = written.equals("REAL") && source.mode().has(SqlMode.Flag.REAL_AS_FLOAT);
    String name =
        canonicalName(single ? "FLOAT" : written)
            .orElseThrow(() ->
                source.errorAt(context.second == null ? context.name.getStart() : context.second));
    boolean fractional = name.matches("FLOAT|DOUBLE|DECIMAL");
    boolean number = fractional || name.endsWith("INT");
    boolean listed = name.equals("ENUM") || name.equals("SET");
    if (listed == context.members.isEmpty()) {
      throw source.errorAt(context.getStop());
    }
    boolean text = listed || name.endsWith("CHAR") || name.endsWith("TEXT");
    boolean sized = !name.matches("DATE|BOOLEAN|JSON|(UN)?SIGNED|(TINY|MEDIUM|LONG)(TEXT|BLOB)");
    if ((context.length != null && !sized) || (context.scale != null && !fractional)) {
      throw source.errorAt(context.length);
    }
    boolean unsigned = false;
    boolean zeroFill = false;
    boolean binary = false;
    boolean national =
        context.national != null || written.startsWith("NCHAR") || written.equals("NVARCHAR");
    String characterSet = national ? CharacterSet.UTF8MB3.sqlName() : null;
    for (TypeOptionContext option : context.typeOption()) {
      boolean forText =
          option.binary != null || option.characterSet() != null || option.shorthand != null;
      if (forText ? !text : !number && !name.equals("YEAR")) {
        throw source.errorAt(option.getStart());
      }
      unsigned |= option.unsigned != null || option.zeroFill != null;
      zeroFill |= option.zeroFill != null && number;
      binary |= option.binary != null;
      if (option.characterSet() != null) {
        characterSet = Source.name(option.characterSet().characterSetName());
      } else if (option.shorthand != null) {
        characterSet = SHORTHANDS.get(Source.upperCase(option.shorthand));
      }
    }
    return new TypeNode(
        name,
        source.optionalCount(context.length),
        source.optionalCount(context.scale),
        unsigned,
        zeroFill,
        binary,
        characterSet,
        context.members.stream().map(member -> member(member.getStart())).toList());
  }

  private static String member(Token written) {
    if (written.getType() == SqlParser.STRING) {
      return SqlText.unquote(written.getText());
    }
    byte[] bytes = Source.bytes(written);
    for (byte each : bytes) {
      // What any other byte spells depends on the column's character set.
      if (each <= 0) {
        throw SqlException.notSupported("a member in hexadecimal or bits that is not ASCII text");
      }
    }
    return new String(bytes, US_ASCII);
  }

  private static Optional<String> canonicalName(String written) {
    return Optional.ofNullable(
        switch (written) {
          case "TINYINT", "INT1" -> "TINYINT";
          case "SMALLINT", "INT2" -> "SMALLINT";
          case "MEDIUMINT", "MIDDLEINT", "INT3" -> "MEDIUMINT";
          case "INT", "INTEGER", "INT4" -> "INT";
          case "BIGINT", "INT8" -> "BIGINT";
          case "BOOLEAN", "BOOL" -> "BOOLEAN";
          case "SIGNED", "SIGNED INT", "SIGNED INTEGER" -> "SIGNED";
          case "UNSIGNED", "UNSIGNED INT", "UNSIGNED INTEGER" -> "UNSIGNED";
          case "DECIMAL", "DEC", "NUMERIC", "FIXED" -> "DECIMAL";
          case "FLOAT", "FLOAT4" -> "FLOAT";
          case "DOUBLE", "DOUBLE PRECISION", "REAL", "FLOAT8" -> "DOUBLE";
          case "CHAR", "CHARACTER", "NCHAR" -> "CHAR";
          case "VARCHAR",
              "VARCHARACTER",
              "NVARCHAR",
              "CHAR VARYING",
              "CHARACTER VARYING",
              "NCHAR VARYING",
              "NCHAR VARCHAR" ->
              "VARCHAR";
          case "MEDIUMTEXT", "LONG", "LONG VARCHAR" -> "MEDIUMTEXT";
          case "MEDIUMBLOB", "LONG VARBINARY" -> "MEDIUMBLOB";
          case "BINARY",
              "VARBINARY",
              "TINYTEXT",
              "TEXT",
              "LONGTEXT",
              "TINYBLOB",
              "BLOB",
              "LONGBLOB",
              "DATE",
              "TIME",
              "DATETIME",
              "TIMESTAMP",
              "YEAR",
              "BIT",
              "JSON",
              "ENUM",
              "SET" ->
              written;
          case "VECTOR",
              "INET4",
              "INET6",
              "GEOMETRY",
              "POINT",
              "LINESTRING",
              "POLYGON",
              "MULTIPOINT",
              "MULTILINESTRING",
              "MULTIPOLYGON",
              "GEOMETRYCOLLECTION" ->
              throw SqlException.notSupported("type " + written);
          default -> null;
        });
  }
}
