package io.teraleaf.storage.rowstore;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;

/** The committed rows of a rowstore table in one partition. */
public final class RowTable implements TableStore {
  private TableSchema schema;

  public RowTable(
      TableSchema schema, SegmentFolder folder, MemoryBudget memory, TableLimits limits) {
    this.schema = schema;
  }

  /** Restores what an image has written. */
  public static RowTable read(
      TableSchema schema,
      ByteReader in,
      SegmentFolder folder,
      MemoryBudget memory,
      TableLimits limits) {
    throw missing();
  }

  private static SqlException missing() {
    return SqlException.notSupported("rowstore tables");
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public void redefine(TableSchema changed) {
    schema = changed;
  }

  @Override
  public void requireRoom(long rawBytes) {
    throw missing();
  }

  @Override
  public void addRows(Batch rows, long timestamp) {
    throw missing();
  }

  @Override
  public void addRun(Run run, RowSet dead, long timestamp) {
    throw missing();
  }

  @Override
  public void delete(RowSet rows, long timestamp) {
    throw missing();
  }

  @Override
  public void releaseBefore(long timestamp) {}

  @Override
  public TableVersion at(long timestamp) {
    throw missing();
  }

  @Override
  public TableStats stats() {
    return TableStats.EMPTY;
  }

  @Override
  public Image capture() {
    throw missing();
  }

  @Override
  public void drop() {}

  @Override
  public void close() {}
}
