package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.TableStore;
import java.util.ArrayList;
import java.util.List;

/** A partition's state at one point of its log, which is written while changes go on. */
final class StateImage {
  private record Table(TableSchema schema, TableStore.Image image) {}

  private final List<Table> tables = new ArrayList<>();

  /** All but the tables. */
  final ByteWriter rest = new ByteWriter();

  void add(TableStore table) {
    tables.add(new Table(table.schema(), table.capture()));
  }

  /**
   * @param lastSegmentId is kept even if that segment is gone here, as another copy may still use
   *     it
   */
  void write(ByteWriter out, long lastSegmentId) {
    out.writeLongCount(lastSegmentId);
    out.writeList(
        tables,
        (_, table) -> {
          SchemaCodec.writeTable(out, table.schema());
          table.image().write(out);
        });
    out.writeRaw(rest.array(), 0, rest.size());
  }

  /** See {@link TableStore.Image#finish}. */
  void finish(boolean durable) {
    tables.forEach(table -> table.image().finish(durable));
  }
}
