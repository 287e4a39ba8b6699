package io.teraleaf.core.codec;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;

/** Types and tables as bytes, field by field in the order of their records. */
public final class SchemaCodec {
  private SchemaCodec() {}

  public static void writeType(ByteWriter out, SqlType type) {
    out.writeByte(type.kind().id());
    out.writeLongCount(type.length());
    out.writeByte(type.scale());
    out.writeBoolean(type.unsigned());
    out.writeCount(type.collation().id());
  }

  public static SqlType readType(ByteReader in) {
    return new SqlType(
        TypeKind.ofId(in.readByte()),
        in.readLongCount(),
        in.readByte(),
        in.readBoolean(),
        Collation.ofId(in.readCount()));
  }

  public static void writeSortColumn(ByteWriter out, SortColumn key) {
    out.writeCount(key.column());
    out.writeBoolean(key.descending());
  }

  public static SortColumn readSortColumn(ByteReader in) {
    return new SortColumn(in.readCount(), in.readBoolean());
  }

  public static void writeTable(ByteWriter out, TableSchema table) {
    out.writeLongCount(table.id());
    out.writeString(table.database());
    out.writeString(table.name());
    out.writeList(table.columns(), SchemaCodec::writeColumn);
    out.writeList(table.shardKey(), ByteWriter::writeCount);
    out.writeList(table.sortKey(), SchemaCodec::writeSortColumn);
    out.writeString(table.comment());
  }

  public static TableSchema readTable(ByteReader in) {
    return new TableSchema(
        in.readLongCount(),
        in.readString(),
        in.readString(),
        in.readList(SchemaCodec::readColumn),
        in.readList(ByteReader::readCount),
        in.readList(SchemaCodec::readSortColumn),
        in.readString());
  }

  private static void writeColumn(ByteWriter out, ColumnSchema column) {
    out.writeString(column.name());
    writeType(out, column.type());
    out.writeBoolean(column.nullable());
    switch (column.defaultValue()) {
      case ColumnDefault.None _ -> out.writeByte('N');
      case ColumnDefault.CurrentTimestamp _ -> out.writeByte('T');
      case ColumnDefault.Constant(Value value) -> {
        out.writeByte('C');
        VectorCodec.writeValue(out, value);
      }
    }
    out.writeString(column.comment());
  }

  private static ColumnSchema readColumn(ByteReader in) {
    return new ColumnSchema(
        in.readString(), readType(in), in.readBoolean(), readDefault(in), in.readString());
  }

  private static ColumnDefault readDefault(ByteReader in) {
    int kind = in.readByte();
    return switch (kind) {
      case 'N' -> new ColumnDefault.None();
      case 'T' -> new ColumnDefault.CurrentTimestamp();
      case 'C' -> new ColumnDefault.Constant(VectorCodec.readValue(in));
      default -> throw new IllegalArgumentException("unknown default " + kind);
    };
  }
}
