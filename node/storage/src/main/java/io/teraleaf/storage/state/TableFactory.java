package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.columnstore.ColumnTable;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.rowstore.RowTable;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;
import io.teraleaf.storage.table.TableStore;

/**
 * Makes the store that a table's type calls for.
 *
 * @param memory for row buffers and prepared rows
 */
public record TableFactory(
    SegmentFolder folder, WriteMemory memory, MemoryBudget rowstoreMemory, TableLimits limits) {

  TableStore create(TableSchema schema) {
    return schema.options().rowstore()
        ? new RowTable(schema, folder, rowstoreMemory, limits)
        : new ColumnTable(schema, folder, memory, limits);
  }

  /** Reads a schema and an image. */
  TableStore read(ByteReader in) {
    TableSchema schema = SchemaCodec.readTable(in);
    return schema.options().rowstore()
        ? RowTable.read(schema, in, folder, rowstoreMemory, limits)
        : ColumnTable.read(schema, in, folder, memory, limits);
  }
}
