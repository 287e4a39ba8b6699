package io.teraleaf.server.sqlfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.MysqlType;
import com.mysql.cj.result.Field;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Spells the cells of binary rows as the text protocol does, so that one answer serves both. */
final class BinaryCells {
  private static final int LONGEST_TIME_BYTES = 12;

  private BinaryCells() {}

  static byte[] asText(Field field, byte[] cell) {
    ByteBuffer bytes =
        ByteBuffer.wrap(Arrays.copyOf(cell, LONGEST_TIME_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    String text =
        switch (field.getMysqlTypeId()) {
          case MysqlType.FIELD_TYPE_TINY,
              MysqlType.FIELD_TYPE_SHORT,
              MysqlType.FIELD_TYPE_INT24,
              MysqlType.FIELD_TYPE_LONG,
              MysqlType.FIELD_TYPE_LONGLONG ->
              integer(bytes.getLong(), cell.length, field.isUnsigned());
          case MysqlType.FIELD_TYPE_YEAR -> "%04d".formatted(bytes.getShort());
          case MysqlType.FIELD_TYPE_FLOAT ->
              ValueText.of(SqlType.FLOAT, Value.of((double) bytes.getFloat()));
          case MysqlType.FIELD_TYPE_DOUBLE ->
              ValueText.of(SqlType.DOUBLE, Value.of(bytes.getDouble()));
          case MysqlType.FIELD_TYPE_DATE -> date(bytes);
          case MysqlType.FIELD_TYPE_DATETIME, MysqlType.FIELD_TYPE_TIMESTAMP ->
              date(bytes) + " " + clock(0, bytes, field.getDecimals());
          case MysqlType.FIELD_TYPE_TIME ->
              (bytes.get() == 0 ? "" : "-") + clock(bytes.getInt(), bytes, field.getDecimals());
          default -> null;
        };
    return text == null ? cell : text.getBytes(UTF_8);
  }

  private static String integer(long bits, int length, boolean unsigned) {
    int unused = Long.SIZE - Byte.SIZE * length;
    return unsigned ? Long.toUnsignedString(bits) : Long.toString(bits << unused >> unused);
  }

  private static String date(ByteBuffer bytes) {
    return "%04d-%02d-%02d".formatted(bytes.getShort(), bytes.get(), bytes.get());
  }

  private static String clock(int days, ByteBuffer bytes, int scale) {
    String whole = "%02d:%02d:%02d".formatted(24 * days + bytes.get(), bytes.get(), bytes.get());
    String micros = "%06d".formatted(bytes.getInt());
    return scale == 0 ? whole : whole + "." + micros.substring(0, scale);
  }
}
