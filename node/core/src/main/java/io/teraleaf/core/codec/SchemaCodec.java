package io.teraleaf.core.codec;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableOwner;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.Display;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Types and tables as bytes, field by field in the order of their records. */
public final class SchemaCodec {
  private SchemaCodec() {}

  public static void writeType(ByteWriter out, SqlType type) {
    out.writeByte(type.kind().id());
    out.writeLongCount(type.length());
    out.writeByte(type.scale());
    out.writeBoolean(type.unsigned());
    out.writeCount(type.collation().storedId());
    if (type.isListed()) {
      out.writeList(type.members().names(), ByteWriter::writeString);
    } else if (type.isNumeric()) {
      writeDisplay(out, type.display());
    }
  }

  private static void writeDisplay(ByteWriter out, Display display) {
    out.writeCount(display.width());
    if (!display.isPlain()) {
      out.writeCount(display.decimals() - Display.FREE);
      out.writeBoolean(display.zeroFill());
    }
  }

  private static Display readDisplay(ByteReader in) {
    int width = in.readCount();
    return width == 0
        ? Display.PLAIN
        : new Display(width, in.readCount() + Display.FREE, in.readBoolean());
  }

  public static SqlType readType(ByteReader in) {
    SqlType type =
        new SqlType(
            TypeKind.ofId(in.readByte()),
            in.readLongCount(),
            in.readByte(),
            in.readBoolean(),
            Collation.ofStoredId(in.readCount()));
    if (type.isNumeric()) {
      return type.withDisplay(readDisplay(in));
    }
    return type.isListed()
        ? SqlType.listed(type.kind(), in.readList(ByteReader::readString), type.collation())
        : type;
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
    out.writeCount(table.version());
    out.writeString(table.database());
    out.writeString(table.name());
    out.writeList(table.columns(), SchemaCodec::writeColumn);
    out.writeList(table.shardKey(), ByteWriter::writeCount);
    out.writeList(table.sortKey(), SchemaCodec::writeSortColumn);
    out.writeList(table.indexes(), SchemaCodec::writeIndex);
    out.writeBoolean(table.options().rowstore());
    out.writeBoolean(table.options().reference());
    out.writeBoolean(table.options().sparse());
    out.writeLong(table.options().firstAutoIncrement());
    TableOwner owner = table.options().owner();
    out.writeBoolean(owner != null);
    if (owner != null) {
      out.writeLong(owner.node().getMostSignificantBits());
      out.writeLong(owner.node().getLeastSignificantBits());
      out.writeLong(owner.life());
      out.writeLong(owner.serial());
    }
    out.writeCount(table.options().collation().storedId());
    out.writeList(table.options().hints(), ByteWriter::writeString);
    out.writeString(table.comment());
    ConstraintCodec.write(out, table.constraints());
    EvolutionCodec.write(out, table.evolution());
  }

  public static TableSchema readTable(ByteReader in) {
    return new TableSchema(
        in.readLongCount(),
        in.readCount(),
        in.readString(),
        in.readString(),
        in.readList(SchemaCodec::readColumn),
        in.readList(ByteReader::readCount),
        in.readList(SchemaCodec::readSortColumn),
        in.readList(SchemaCodec::readIndex),
        new TableOptions(
            in.readBoolean(),
            in.readBoolean(),
            in.readBoolean(),
            in.readLong(),
            readOwner(in),
            Collation.ofStoredId(in.readCount()),
            in.readList(ByteReader::readString)),
        in.readString(),
        ConstraintCodec.read(in),
        EvolutionCodec.read(in));
  }

  private static @Nullable TableOwner readOwner(ByteReader in) {
    return in.readBoolean()
        ? new TableOwner(new UUID(in.readLong(), in.readLong()), in.readLong(), in.readLong())
        : null;
  }

  private static void writeIndex(ByteWriter out, IndexSchema index) {
    out.writeLongCount(index.id());
    out.writeString(index.name());
    out.writeEnum(index.kind());
    out.writeBoolean(index.hash());
    out.writeList(index.columns(), ByteWriter::writeCount);
    out.writeEnum(index.state());
    out.writeString(index.comment());
    IndexCondition condition = index.condition();
    out.writeBoolean(condition != null);
    if (condition != null) {
      out.writeString(condition.text());
      out.writeBytes(condition.expression().value());
      out.writeString(condition.timeZone());
      out.writeEnum(condition.dateOrder());
    }
    out.writeEnum(index.builder());
    out.writeBoolean(index.implicit());
    out.writeBoolean(index.invisible());
  }

  private static IndexSchema readIndex(ByteReader in) {
    return new IndexSchema(
        in.readLongCount(),
        in.readString(),
        in.readEnum(IndexSchema.Kind.class),
        in.readBoolean(),
        in.readList(ByteReader::readCount),
        in.readEnum(IndexSchema.State.class),
        in.readString(),
        in.readBoolean()
            ? new IndexCondition(
                in.readString(),
                new Value.OfBytes(in.readBytes()),
                in.readString(),
                in.readEnum(DateOrder.class))
            : null,
        in.readEnum(IndexSchema.Builder.class),
        in.readBoolean(),
        in.readBoolean());
  }

  static void writeColumn(ByteWriter out, ColumnSchema column) {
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
      case ColumnDefault.Computed(StoredExpression expression) -> {
        out.writeByte('E');
        ConstraintCodec.writeExpression(out, expression);
      }
      case ColumnDefault.Generated(StoredExpression expression, boolean stored) -> {
        out.writeByte('G');
        ConstraintCodec.writeExpression(out, expression);
        out.writeBoolean(stored);
      }
    }
    out.writeBoolean(column.autoIncrement());
    out.writeBoolean(column.sparse());
    out.writeString(column.comment());
    out.writeBoolean(column.stampedOnUpdate());
    out.writeEnum(column.visibility());
  }

  static ColumnSchema readColumn(ByteReader in) {
    return new ColumnSchema(
        in.readString(),
        readType(in),
        in.readBoolean(),
        readDefault(in),
        in.readBoolean(),
        in.readBoolean(),
        in.readString(),
        in.readBoolean(),
        in.readEnum(ColumnSchema.Visibility.class));
  }

  private static ColumnDefault readDefault(ByteReader in) {
    int kind = in.readByte();
    return switch (kind) {
      case 'N' -> new ColumnDefault.None();
      case 'T' -> new ColumnDefault.CurrentTimestamp();
      case 'C' -> new ColumnDefault.Constant(VectorCodec.readValue(in));
      case 'E' -> new ColumnDefault.Computed(ConstraintCodec.readExpression(in));
      case 'G' -> new ColumnDefault.Generated(ConstraintCodec.readExpression(in), in.readBoolean());
      default -> throw new IllegalArgumentException("unknown default " + kind);
    };
  }
}
