package io.teraleaf.core.codec;

import io.teraleaf.core.schema.ChangeLog;
import io.teraleaf.core.schema.Evolution;
import io.teraleaf.core.schema.StoredColumns;

/** An {@link Evolution} as bytes, field by field in the order of its records. */
final class EvolutionCodec {
  private EvolutionCodec() {}

  static void write(ByteWriter out, Evolution evolution) {
    out.writeCount(evolution.revision());
    out.writeBoolean(evolution.frozen());
    out.writeLong(evolution.readableFrom());
    out.writeLongCount(evolution.counter());
    out.writeList(
        evolution.columns().slots(),
        (_, slot) -> {
          SchemaCodec.writeType(out, slot.type());
          VectorCodec.writeValue(out, slot.initial());
        });
    out.writeList(evolution.columns().places(), ByteWriter::writeCount);
    ChangeLog log = evolution.log();
    out.writeBoolean(log != null);
    if (log != null) {
      out.writeLongCount(log.id());
      out.writeList(log.columns(), ByteWriter::writeCount);
      out.writeBoolean(log.kept());
    }
  }

  static Evolution read(ByteReader in) {
    return new Evolution(
        in.readCount(),
        in.readBoolean(),
        in.readLong(),
        in.readLongCount(),
        new StoredColumns(
            in.readList(
                _ -> new StoredColumns.Slot(SchemaCodec.readType(in), VectorCodec.readValue(in))),
            in.readList(ByteReader::readCount)),
        in.readBoolean()
            ? new ChangeLog(
                in.readLongCount(), in.readList(ByteReader::readCount), in.readBoolean())
            : null);
  }
}
