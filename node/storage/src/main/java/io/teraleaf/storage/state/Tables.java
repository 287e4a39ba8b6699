package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.columnstore.ColumnTable;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.TableStore;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** The tables of a partition, and which have been dropped. Its state's lock guards it. */
final class Tables {
  /** So that a statement which races with a drop fails instead of finding an empty table. */
  private static final int MAX_REMEMBERED_DROPS = 4096;

  private final TableFactory factory;
  private final Map<Long, TableStore> stores = new LinkedHashMap<>();
  private final SequencedSet<Long> dropped = new LinkedHashSet<>();
  private volatile boolean upkeepDue;

  Tables(TableFactory factory) {
    this.factory = factory;
  }

  Collection<TableStore> all() {
    return stores.values();
  }

  @Nullable TableStore get(long tableId) {
    return stores.get(tableId);
  }

  Optional<ColumnTable> columnstore(long tableId) {
    return stores.get(tableId) instanceof ColumnTable table ? Optional.of(table) : Optional.empty();
  }

  void requireNotDropped(long tableId) {
    if (dropped.contains(tableId)) {
      throw PartitionState.tableChanged();
    }
  }

  /** Needs no lock. */
  boolean takeUpkeepDue() {
    boolean due = upkeepDue;
    if (due) {
      upkeepDue = false;
    }
    return due;
  }

  void define(TableSchema schema) {
    TableStore table = stores.get(schema.id());
    if (table == null && !dropped.contains(schema.id())) {
      stores.put(schema.id(), factory.create(schema));
    } else if (table != null && table.schema().version() < schema.version()) {
      table.redefine(schema);
      upkeepDue = true;
    }
  }

  void drop(long tableId) {
    Optional.ofNullable(stores.remove(tableId)).ifPresent(TableStore::drop);
    dropped.add(tableId);
    if (dropped.size() > MAX_REMEMBERED_DROPS) {
      dropped.removeFirst();
    }
  }

  void commit(List<Write> writes, long timestamp) {
    for (Write write : writes) {
      TableStore table = stores.get(write.tableId());
      if (table == null) {
        Write.runsOf(List.of(write)).forEach(Run::discard);
        continue;
      }
      switch (write) {
        case Write.Rows added -> table.addRows(added.rows(), timestamp);
        case Write.Segments added -> table.addRun(added.run(), added.dead(), timestamp);
        case Write.Deletes deleted -> table.delete(deleted.rows(), timestamp);
      }
      noteChange(table);
    }
  }

  void replace(Change.Replace replace, long oldestReader) {
    if (stores.get(replace.tableId()) instanceof ColumnTable table) {
      table.replace(replace.containerIds(), replace.run(), replace.timestamp());
      replace.deleted().forEach(deleted -> table.delete(deleted.rows(), deleted.timestamp()));
      table.releaseBefore(oldestReader);
      noteChange(table);
    } else {
      replace.run().discard();
    }
  }

  void releaseBefore(long timestamp) {
    for (TableStore table : stores.values()) {
      table.releaseBefore(timestamp);
      noteChange(table);
    }
  }

  void capture(StateImage image) {
    stores.values().forEach(image::add);
    image.rest.writeList(dropped, ByteWriter::writeLongCount);
  }

  void read(ByteReader in) {
    for (int left = in.readCount(); left > 0; left--) {
      TableStore table = factory.read(in);
      stores.put(table.schema().id(), table);
    }
    dropped.addAll(in.readList(ByteReader::readLongCount));
  }

  void close() {
    stores.values().forEach(TableStore::close);
    stores.clear();
  }

  private void noteChange(TableStore table) {
    if (table instanceof ColumnTable columnstore && columnstore.takeUpkeepDue()) {
      upkeepDue = true;
    }
  }
}
