package io.teraleaf.core.codec;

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
            in.readList(ByteReader::readCount)));
  }
}
