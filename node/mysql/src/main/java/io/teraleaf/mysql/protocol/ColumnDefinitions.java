package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.mysql.handler.ColumnKeys;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.packet.Fields;
import java.util.List;
import java.util.Objects;

/** Describes columns as MySQL does: drivers choose their own types by these numbers. */
final class ColumnDefinitions {
  private static final int FIXED_PART_BYTES = 12;

  private static final int SCALE_NOT_FIXED = 31;

  private static final int NOT_NULL = 1;
  private static final int PRIMARY_KEY = 1 << 1;
  private static final int UNIQUE_KEY = 1 << 2;
  private static final int MULTIPLE_KEY = 1 << 3;
  private static final int BLOB = 1 << 4;
  private static final int UNSIGNED = 1 << 5;
  private static final int ZERO_FILLED = 1 << 6;
  private static final int BINARY = 1 << 7;
  private static final int ENUM = 1 << 8;
  private static final int AUTO_INCREMENT = 1 << 9;
  private static final int SET = 1 << 11;
  private static final int NUMBER = 1 << 15;

  private static final ResultColumn.Origin NO_ORIGIN = new ResultColumn.Origin("", "", "", "");

  private ColumnDefinitions() {}

  static void write(ByteWriter out, ResultColumn column, SessionHandler session) {
    ColumnKeys keys = column.origin() == null ? ColumnKeys.NONE : session.keysOf(column.origin());
    ResultColumn.Origin origin = Objects.requireNonNullElse(column.origin(), NO_ORIGIN);
    SqlType type = column.type();
    Fields.counted(out, "def");
    CharacterSet set = session.encodings().results();
    for (String name :
        List.of(
            origin.database(),
            origin.tableAlias(),
            origin.table(),
            column.name(),
            origin.column())) {
      byte[] bytes = ClientText.encode(set, name);
      Fields.number(out, bytes.length);
      out.writeRaw(bytes, 0, bytes.length);
    }
    out.writeByte(FIXED_PART_BYTES);
    Collation collation = sentAs(type, set);
    Fields.fixed(out, collation.id(), 2);
    // Drivers tell the sizes of TEXT apart by this, which only a conversion can make grow.
    boolean asStored = set == CharacterSet.BINARY && type.kind() == TypeKind.TEXT;
    long bytes = asStored ? type.length() : displayBytes(type, collation);
    Fields.fixed(out, Math.min(bytes, SqlType.LONG_TEXT_BYTES), 4);
    out.writeByte(WireTypes.of(type.kind()));
    Fields.fixed(out, flags(column) | flags(keys), 2);
    out.writeByte(decimals(type));
    Fields.fixed(out, 0, 2);
  }

  private static int decimals(SqlType type) {
    if (type.display().fixesDecimals()) {
      return type.display().decimals();
    }
    return type.isFloating() ? SCALE_NOT_FIXED : type.scale();
  }

  private static Collation sentAs(SqlType type, CharacterSet results) {
    if (type.isJson() || type.collation() == Collation.BINARY) {
      return Collation.BINARY;
    }
    return results.needsTranscoding() ? results.defaultCollation() : type.collation().baseOrder();
  }

  private static long displayBytes(SqlType type, Collation collation) {
    if (!type.display().isPlain()) {
      return type.display().width();
    }
    int sign = type.unsigned() ? 0 : 1;
    int point = type.scale() > 0 ? 1 : 0;
    return switch (type.kind()) {
      case NULL -> 0;
      // Drivers take a width of one to mean BOOLEAN.
      case TINYINT -> type.length() == 1 ? 1 : type.precision() + sign;
      case MEDIUMINT -> 8 + sign;
      case SMALLINT, INT, BIGINT, DECIMAL -> type.precision() + sign + point;
      case FLOAT -> 12;
      case DOUBLE -> 22;
      case DATE -> 10;
      case TIME -> 10 + point + type.scale();
      case DATETIME, TIMESTAMP -> 19 + point + type.scale();
      case YEAR -> 4;
      case BIT, JSON -> type.length();
      case CHAR, VARCHAR, TEXT, ENUM, SET -> type.length() * collation.characterSet().maxBytes();
    };
  }

  private static int flags(ColumnKeys keys) {
    return (keys.primary() ? PRIMARY_KEY : 0)
        | (keys.unique() ? UNIQUE_KEY : 0)
        | (keys.leading() ? MULTIPLE_KEY : 0)
        | (keys.autoIncrement() ? AUTO_INCREMENT : 0);
  }

  private static int flags(ResultColumn column) {
    SqlType type = column.type();
    return (column.nullable() ? 0 : NOT_NULL)
        | (type.unsigned() ? UNSIGNED : 0)
        | (type.display().zeroFill() ? ZERO_FILLED : 0)
        | (type.isNumeric() || !type.collation().isExact() ? 0 : BINARY)
        | switch (type.kind()) {
          case TEXT, JSON -> BLOB;
          case ENUM -> ENUM;
          case SET -> SET;
          case YEAR -> NUMBER | ZERO_FILLED;
          case BIT -> 0;
          default -> type.isNumeric() ? NUMBER : 0;
        };
  }
}
