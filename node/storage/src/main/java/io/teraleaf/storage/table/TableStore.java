package io.teraleaf.storage.table;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;

/**
 * The committed rows of one table in one partition, at every timestamp that is still kept.
 *
 * <p>Its owner makes one call at a time, while any threads read its {@link TableVersion}s. Changes
 * come in the order of the log, which is only nearly that of their timestamps, and must give rows
 * the same addresses when they are replayed. They cannot be refused.
 */
public interface TableStore {
  TableSchema schema();

  /** Takes a version of the schema with other indexes, more columns at the end, or wider types. */
  void redefine(TableSchema schema);

  /** Fails if the table should not take rows of this size; asked before they are logged. */
  void requireRoom(long rawBytes);

  /** The rows may lack the newest columns, as may those of a run. */
  void addRows(Batch rows, long timestamp);

  /**
   * Takes over the run's references. During recovery its files are mapped only when opened.
   *
   * @param dead rows of the run, by their segments' addresses, that nobody may see
   */
  void addRun(Run run, RowSet dead, long timestamp);

  /** Ignores the addresses that it does not know or has deleted. It may keep the set. */
  void delete(RowSet rows, long timestamp);

  /**
   * Frees what only earlier timestamps see. Called several times a second.
   *
   * @param timestamp never falls
   */
  void releaseBefore(long timestamp);

  /**
   * Must be quick. The caller closes the version.
   *
   * @param timestamp {@link TableVersion#LATEST} for every change so far
   * @throws SqlException {@code SNAPSHOT_TOO_OLD} if that version is no longer kept
   */
  TableVersion at(long timestamp);

  TableStats stats();

  /** Notes the state for a checkpoint. Must be quick, as the log waits for it. */
  Image capture();

  /** Lets go of everything, and has every file deleted. Open versions stay readable. */
  void drop();

  /** Lets go of everything, keeping the files. Open versions stay readable. */
  void close();

  /** A table as it was at one point of the log. Its methods run while changes go on. */
  interface Image {
    /** Writes all but the schema. It may write segments too; their names are synced afterwards. */
    void write(ByteWriter out);

    /**
     * Always called, last.
     *
     * @param durable false if recovery may find either this checkpoint or the one before it
     */
    default void finish(boolean durable) {}
  }
}
