package io.teraleaf.core.codec;

import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;

/** Views and procedures as bytes, field by field in the order of their records. */
public final class ObjectCodec {
  private ObjectCodec() {}

  public static void write(ByteWriter out, StoredObjects objects) {
    out.writeList(objects.views().values(), ObjectCodec::writeView);
    out.writeList(objects.procedures().values(), ObjectCodec::writeProcedure);
  }

  public static StoredObjects read(ByteReader in) {
    return StoredObjects.of(
        in.readList(ObjectCodec::readView), in.readList(ObjectCodec::readProcedure));
  }

  private static void writeView(ByteWriter out, ViewSchema view) {
    out.writeString(view.database());
    out.writeString(view.name());
    out.writeString(view.query());
    out.writeCount(view.syntaxMode().bits());
    out.writeList(view.columns(), SchemaCodec::writeColumn);
    out.writeBoolean(view.renames());
    out.writeEnum(view.algorithm());
    writeAccount(out, view.definer());
    out.writeEnum(view.security());
    out.writeEnum(view.checkOption());
  }

  private static ViewSchema readView(ByteReader in) {
    return new ViewSchema(
        in.readString(),
        in.readString(),
        in.readString(),
        new SqlMode(in.readCount()),
        in.readList(SchemaCodec::readColumn),
        in.readBoolean(),
        in.readEnum(ViewSchema.Algorithm.class),
        readAccount(in),
        in.readEnum(Security.class),
        in.readEnum(ViewSchema.CheckOption.class));
  }

  private static void writeProcedure(ByteWriter out, ProcedureSchema procedure) {
    out.writeString(procedure.database());
    out.writeString(procedure.name());
    out.writeString(procedure.parameterText());
    out.writeList(
        procedure.parameters(),
        (_, parameter) -> {
          out.writeEnum(parameter.mode());
          out.writeString(parameter.name());
          SchemaCodec.writeType(out, parameter.type());
        });
    SqlType returns = procedure.returns();
    out.writeBoolean(returns != null);
    if (returns != null) {
      SchemaCodec.writeType(out, returns);
    }
    out.writeString(procedure.body());
    writeAccount(out, procedure.definer());
    out.writeCount(procedure.sqlMode().bits());
    out.writeBoolean(procedure.traits().deterministic());
    out.writeEnum(procedure.traits().access());
    out.writeEnum(procedure.traits().security());
    out.writeString(procedure.traits().comment());
    out.writeLong(procedure.createdMicros());
    out.writeLong(procedure.alteredMicros());
  }

  private static ProcedureSchema readProcedure(ByteReader in) {
    return new ProcedureSchema(
        in.readString(),
        in.readString(),
        in.readString(),
        in.readList(_ ->
            new ProcedureSchema.Parameter(
                in.readEnum(ProcedureSchema.Mode.class),
                in.readString(),
                SchemaCodec.readType(in))),
        in.readBoolean() ? SchemaCodec.readType(in) : null,
        in.readString(),
        readAccount(in),
        new SqlMode(in.readCount()),
        new ProcedureSchema.Traits(
            in.readBoolean(),
            in.readEnum(ProcedureSchema.DataAccess.class),
            in.readEnum(Security.class),
            in.readString()),
        in.readLong(),
        in.readLong());
  }

  static void writeAccount(ByteWriter out, Account account) {
    out.writeString(account.user());
    out.writeString(account.host());
  }

  static Account readAccount(ByteReader in) {
    return new Account(in.readString(), in.readString());
  }
}
