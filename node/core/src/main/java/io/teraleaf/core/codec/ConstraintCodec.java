package io.teraleaf.core.codec;

import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.type.Value;

/** A table's constraints and stored expressions as bytes, in the order of their records' fields. */
final class ConstraintCodec {
  private ConstraintCodec() {}

  static void write(ByteWriter out, Constraints constraints) {
    out.writeList(constraints.checks(), ConstraintCodec::writeCheck);
    out.writeList(constraints.foreignKeys(), ConstraintCodec::writeForeignKey);
    out.writeList(constraints.referenced(), ByteWriter::writeString);
  }

  static Constraints read(ByteReader in) {
    return new Constraints(
        in.readList(ConstraintCodec::readCheck),
        in.readList(ConstraintCodec::readForeignKey),
        in.readList(ByteReader::readString));
  }

  static void writeExpression(ByteWriter out, StoredExpression expression) {
    out.writeString(expression.text());
    out.writeList(expression.columns(), ByteWriter::writeString);
    out.writeBytes(expression.bound().value());
  }

  static StoredExpression readExpression(ByteReader in) {
    return new StoredExpression(
        in.readString(), in.readList(ByteReader::readString), new Value.OfBytes(in.readBytes()));
  }

  private static void writeCheck(ByteWriter out, CheckConstraint check) {
    out.writeString(check.name());
    writeExpression(out, check.condition());
    out.writeBoolean(check.enforced());
  }

  private static CheckConstraint readCheck(ByteReader in) {
    return new CheckConstraint(in.readString(), readExpression(in), in.readBoolean());
  }

  private static void writeForeignKey(ByteWriter out, ForeignKey key) {
    out.writeString(key.name());
    out.writeList(key.columns(), ByteWriter::writeString);
    out.writeString(key.parent());
    out.writeList(key.parentColumns(), ByteWriter::writeString);
    out.writeEnum(key.onDelete());
    out.writeEnum(key.onUpdate());
    out.writeBoolean(key.validating());
  }

  private static ForeignKey readForeignKey(ByteReader in) {
    return new ForeignKey(
        in.readString(),
        in.readList(ByteReader::readString),
        in.readString(),
        in.readList(ByteReader::readString),
        in.readEnum(ForeignKey.Action.class),
        in.readEnum(ForeignKey.Action.class),
        in.readBoolean());
  }
}
