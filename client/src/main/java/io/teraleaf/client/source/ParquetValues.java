package io.teraleaf.client.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.row.PqList;
import dev.hardwood.row.PqMap;
import dev.hardwood.row.PqStruct;
import dev.hardwood.schema.SchemaNode;
import dev.hardwood.schema.SchemaNode.GroupNode;
import dev.hardwood.schema.SchemaNode.PrimitiveNode;
import io.teraleaf.client.source.Cell.Form;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Parquet's types and values as SQL's. Lists, maps and structs become JSON. */
final class ParquetValues {
  private static final JsonFactory JSON = new JsonFactory();
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private ParquetValues() {}

  /** Null where the values decide, as the longest does for text. */
  static @Nullable String sqlType(SchemaNode node) {
    if (!(node instanceof PrimitiveNode column)) {
      return "JSON";
    }
    return switch (column.logicalType()) {
      case LogicalType.DecimalType decimal ->
          decimal.precision() > 65 || decimal.scale() > 30
              ? null
              : "DECIMAL(%d,%d)".formatted(decimal.precision(), decimal.scale());
      case LogicalType.IntType integer when !integer.isSigned() ->
          integer.bitWidth() == 64 ? "BIGINT UNSIGNED" : "INT UNSIGNED";
      case LogicalType.DateType _ -> "DATE";
      case LogicalType.TimeType time -> "TIME" + precision(time.unit());
      case LogicalType.TimestampType moment -> "DATETIME" + precision(moment.unit());
      case LogicalType.JsonType _ -> "JSON";
      case LogicalType.Float16Type _ -> "FLOAT";
      case null, default ->
          switch (column.type()) {
            case BOOLEAN -> "BOOLEAN";
            case INT32 -> "INT";
            case INT64 -> "BIGINT";
            case INT96 -> "DATETIME(6)";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                column.logicalType() == null ? "LONGBLOB" : null;
          };
    };
  }

  private static String precision(LogicalType.TimeUnit unit) {
    return unit == LogicalType.TimeUnit.MILLIS ? "(3)" : "(6)";
  }

  static Cell cell(SchemaNode node, Object value) throws IOException {
    if (node instanceof PrimitiveNode column) {
      return scalar(column, value);
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(json, node, value);
    }
    return new Cell(text.toString(), Form.JSON);
  }

  private static Cell scalar(PrimitiveNode column, Object value) throws IOException {
    LogicalType type = column.logicalType();
    boolean unsigned = type instanceof LogicalType.IntType integer && !integer.isSigned();
    return switch (value) {
      case String text ->
          new Cell(text, type instanceof LogicalType.JsonType ? Form.JSON : Form.TEXT);
      case Integer number when unsigned -> new Cell(Integer.toUnsignedString(number), Form.NUMBER);
      case Long number when unsigned -> new Cell(Long.toUnsignedString(number), Form.NUMBER);
      case BigDecimal number -> new Cell(number.toPlainString(), Form.NUMBER);
      case Number number ->
          new Cell(
              number.toString(), Double.isFinite(number.doubleValue()) ? Form.NUMBER : Form.BARE);
      case byte[] bytes when column.type() == PhysicalType.INT96 -> scalar(column, int96(bytes));
      case byte[] bytes when type instanceof LogicalType.EnumType ->
          new Cell(new String(bytes, StandardCharsets.UTF_8), Form.TEXT);
      case byte[] bytes -> new Cell(new String(bytes, StandardCharsets.ISO_8859_1), Form.BYTES);
      case UUID id -> new Cell(id.toString(), Form.TEXT);
      case Boolean _, Temporal _ -> new Cell(value.toString(), Form.BARE);
      default -> throw unsupported(column);
    };
  }

  /** The older timestamp of Spark and Impala: nanoseconds of the day, then a Julian day. */
  private static Instant int96(byte[] bytes) {
    ByteBuffer parts = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return Instant.EPOCH
        .plusNanos(parts.getLong())
        .plus(Duration.ofDays(parts.getInt() - JULIAN_DAY_OF_1970));
  }

  private static void write(JsonGenerator json, SchemaNode node, @Nullable Object value)
      throws IOException {
    switch (value) {
      case null -> json.writeNull();
      case Boolean truth -> json.writeBoolean(truth);
      case PqList list -> {
        SchemaNode element =
            node instanceof GroupNode group && group.isList() ? group.getListElement() : node;
        json.writeStartArray();
        for (Object each : list.values()) {
          write(json, element, each);
        }
        json.writeEndArray();
      }
      case PqMap map when node instanceof GroupNode group -> {
        json.writeStartObject();
        for (PqMap.Entry entry : map.getEntries()) {
          json.writeFieldName(inJson(cell(group.getMapKey(), entry.getKey())));
          write(json, group.getMapValue(), entry.isValueNull() ? null : entry.getValue());
        }
        json.writeEndObject();
      }
      case PqStruct struct when node instanceof GroupNode group -> {
        json.writeStartObject();
        for (SchemaNode field : group.children()) {
          json.writeFieldName(field.name());
          write(json, field, struct.isNull(field.name()) ? null : struct.getValue(field.name()));
        }
        json.writeEndObject();
      }
      default -> {
        if (!(node instanceof PrimitiveNode column)) {
          throw unsupported(node);
        }
        Cell cell = scalar(column, value);
        if (cell.form() == Form.NUMBER || cell.form() == Form.JSON) {
          json.writeRawValue(cell.text());
        } else {
          json.writeString(inJson(cell));
        }
      }
    }
  }

  private static String inJson(Cell cell) {
    return cell.form() == Form.BYTES
        ? Base64.getEncoder().encodeToString(cell.text().getBytes(StandardCharsets.ISO_8859_1))
        : cell.text();
  }

  private static IOException unsupported(SchemaNode column) {
    return new IOException(
        "column %s is an interval, a variant or of another type that SQL has no column for"
            .formatted(Words.shown(column.name())));
  }
}
