package io.teraleaf.cluster.simulation;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Violation;
import io.teraleaf.cluster.simulation.workload.Ledger;
import io.teraleaf.cluster.simulation.workload.Row;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.execution.pruning.IndexConditions;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.StorageEngine;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.replica.Followers;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.SegmentName;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Recovers every copy from its disk alone, and requires it to hold exactly the right rows. */
final class Convergence {
  private static final String GUARANTEE = "Copies differ";

  /** Lets a copy be read as a primary, without any other. */
  private static final class Alone implements Followers {
    @Override
    public void requireOpen() {}

    @Override
    public void requireCurrent() {}

    @Override
    public boolean isAnyBehind() {
      return false;
    }

    @Override
    public void requireEnough() {}

    @Override
    public boolean send(List<LogRecord> records) {
      return false;
    }

    @Override
    public void awaitSynced() {}

    @Override
    public void onWriteFailure(boolean sent) {}

    @Override
    public void onWritten(SegmentName segment) {}

    @Override
    public void onDeleted(SegmentName segment) {}
  }

  private final Site site;
  private final Database database;

  /** The machines are off. */
  Convergence(Site site, Database database) {
    this.site = site;
    this.database = database;
  }

  void check(Ledger ledger, BitSet committed) {
    List<Map<String, List<Row>>> partitions =
        IntStream.range(0, database.partitionCount()).mapToObj(this::readAllCopies).toList();
    for (TableSchema table : database.tables().values()) {
      List<List<Row>> parts = partitions.stream().map(tables -> tables.get(table.name())).toList();
      if (table.options().reference()) {
        parts.forEach(rows -> ledger.checkRows(table.name(), rows, committed));
      } else {
        ledger.checkRows(table.name(), parts.stream().flatMap(List::stream).toList(), committed);
      }
    }
  }

  private Map<String, List<Row>> readAllCopies(int index) {
    Placement placement = database.partitions().get(index);
    Path folder = Machine.PARTITIONS.resolve(database.id() + "-" + index);
    Map<Machine, Map<String, List<Row>>> copies = new LinkedHashMap<>();
    for (Machine leaf : site.leaves()) {
      if (placement.copies().contains(leaf.nodeId())) {
        copies.put(leaf, read(leaf, folder, placement.epoch() + 1));
        Scheduler.count("copies compared");
      } else if (leaf.disk().exists(folder)) {
        throw new Violation("A copy that has moved is not deleted", folder + " on " + leaf);
      }
    }
    if (copies.values().stream().distinct().count() != 1) {
      throw new Violation(GUARANTEE, "partition " + index + " is " + copies);
    }
    return copies.values().iterator().next();
  }

  private Map<String, List<Row>> read(Machine leaf, Path folder, long epoch) {
    HybridClock clock = new HybridClock(InstantSource.fixed(Instant.EPOCH));
    try (StorageEngine engine =
        new StorageEngine(
            leaf.disk(),
            clock,
            MemoryBudget.root("storage", 256L << 20),
            MemoryBudget.root("rowstore tables", 256L << 20),
            IndexConditions::compile,
            site.storage().withoutBackground())) {
      Partition copy = engine.open(folder);
      copy.replica().lead(epoch, new Alone());
      if (!copy.inDoubt().isEmpty()) {
        throw new Violation(
            "A transaction stays in doubt", copy.inDoubt() + " in " + folder + " on " + leaf);
      }
      Map<String, List<Row>> tables = new TreeMap<>();
      for (TableSchema table : database.tables().values()) {
        try (TableSnapshot snapshot = copy.snapshot(table.id(), ReadView.at(clock.next()), null)) {
          tables.put(table.name(), rowsOf(snapshot));
        }
      }
      return tables;
    }
  }

  private static List<Row> rowsOf(TableSnapshot snapshot) {
    List<Row> rows = new ArrayList<>();
    for (SegmentRows stored : snapshot.segments()) {
      List<Row> all = Row.allOf(stored.segment().read(0, stored.segment().rowCount()));
      BitSet deleted = stored.deleted() == null ? new BitSet() : BitSet.valueOf(stored.deleted());
      IntStream.range(0, all.size())
          .filter(row -> !deleted.get(row))
          .mapToObj(all::get)
          .forEach(rows::add);
    }
    for (MemoryRows buffered : snapshot.memoryRows()) {
      rows.addAll(Row.allOf(buffered.read(List.of(0, 1), 0, buffered.slots())));
    }
    rows.sort(Comparator.comparingLong(Row::id));
    return rows;
  }
}
