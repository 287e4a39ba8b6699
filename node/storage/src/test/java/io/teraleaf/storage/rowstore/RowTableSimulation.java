package io.teraleaf.storage.rowstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Plays a partition's part: a log of changes, readers, checkpoints that may fail, and restarts. */
final class RowTableSimulation {
  private record Reader(TableVersion version, TableSchema schema, Map<Long, List<Value>> rows) {}

  private record Checkpoint(TableSchema schema, ByteWriter bytes, int logSize) {}

  private final Random random;
  private final RowModel model;
  private final TableLimits limits;
  private final int maxBatchRows;
  private final double nullShare;
  private final MemoryBudget budget = MemoryBudget.root("rowstore tables", 1 << 30);
  private final List<Runnable> log = new ArrayList<>();
  private final List<Reader> readers = new ArrayList<>();

  /** Those that recovery may find. */
  private final List<Checkpoint> checkpoints = new ArrayList<>();

  private SimulatedDisk disk;
  private SegmentFolder folder;
  private RowTable table;
  private TableSchema schema;
  private long clock;
  private long oldestReadable;
  private long lastIndexId = 1;

  RowTableSimulation(long seed) {
    random = new Random(seed);
    model = new RowModel(random);
    int width = RandomColumns.pick(random, 1, 2, 3, 5, 9, 150);
    maxBatchRows = width > 9 ? 60 : RandomColumns.pick(random, 20, 300, width < 5 ? 3000 : 500);
    nullShare = RandomColumns.pick(random, 0.0, 0.1, 0.7);
    limits =
        new TableLimits(
            RandomColumns.pick(random, maxBatchRows, 1 << 20),
            1 << 20,
            RandomColumns.pick(random, 5, 200),
            1 << 20);
    List<SqlType> types =
        random.ints(width, 0, RandomValues.TYPES.size()).mapToObj(RandomValues.TYPES::get).toList();
    double sparseShare = RandomColumns.pick(random, 0.0, 0.5, 1.0);
    schema = TestTables.schema(types, _ -> random.nextDouble() < sparseShare);
    schema = schema.withIndexes(List.of(newIndex(), newIndex()));
    disk = new SimulatedDisk(seed);
    folder = TestTables.folder(disk);
    table = new RowTable(schema, folder, budget, limits);
  }

  void run(int steps) {
    checkpoint(true, 0);
    for (int step = 0; step < steps; step++) {
      switch (random.nextInt(12)) {
        case 0, 1 -> checkpoint(random.nextBoolean(), random.nextInt(3));
        case 2 -> failToCheckpoint();
        case 3 -> openReader();
        case 4 -> checkReader();
        case 5 -> {
          if (random.nextInt(3) == 0) {
            restart();
          }
        }
        default -> change();
      }
      TableStats stats = table.stats();
      assertEquals(budget.usedBytes(), stats.bufferedBytes() + stats.indexBytes());
    }
    restart();
    emptyAndDrop();
  }

  private void change() {
    // The log is only nearly in the order of timestamps.
    clock += 10;
    long timestamp = Math.max(oldestReadable + 1, clock - random.nextInt(25));
    switch (random.nextInt(10)) {
      case 0, 1, 2 -> {
        Batch rows = randomRows();
        RandomColumns.rows(rows).forEach(row -> model.add(row, timestamp, Long.MAX_VALUE));
        apply(() -> table.addRows(rows, timestamp));
      }
      case 3 -> addRun(timestamp);
      case 4, 5, 6 -> {
        RowSet rows = model.delete(RandomColumns.pick(random, 0.01, 0.3, 0.9, 1.0), timestamp);
        rows.add(Addresses.of(7, 0));
        apply(() -> table.delete(rows, timestamp));
      }
      case 7 -> redefine();
      default -> {
        oldestReadable = random.nextLong(oldestReadable, clock + 1);
        table.releaseBefore(oldestReadable);
      }
    }
  }

  private void addRun(long timestamp) {
    Batch rows = randomRows();
    Run run = folder.sortAndWrite(schema, rows, 1 + rows.size() / 2);
    folder.syncNames();
    RowSet dead = new RowSet();
    double deadShare = RandomColumns.pick(random, 0.0, 0.1, 1.0);
    int row = 0;
    for (SegmentFile file : run.files()) {
      for (int position = 0; position < file.description().rows(); position++) {
        boolean isDead = random.nextDouble() < deadShare;
        if (isDead) {
          dead.add(Addresses.of(Addresses.ofSegment(file), position));
        }
        model.add(rows.row(row++), timestamp, isDead ? Long.MIN_VALUE : Long.MAX_VALUE);
      }
    }
    ByteWriter record = new ByteWriter();
    run.write(record);
    table.addRun(run, dead, timestamp);
    log.add(() ->
        table.addRun(Run.read(new ByteReader(record.toByteArray()), folder), dead, timestamp));
  }

  private void redefine() {
    List<IndexSchema> indexes = new ArrayList<>(schema.indexes());
    IndexSchema last = indexes.getLast();
    if (last.state() == IndexSchema.State.BUILDING) {
      buildWhileChanging(last);
      indexes.set(indexes.size() - 1, last.withState(IndexSchema.State.READY));
    } else {
      indexes.remove(random.nextInt(indexes.size()));
      indexes.add(newIndex().withState(IndexSchema.State.BUILDING));
    }
    TableSchema changed = schema.withIndexes(indexes);
    schema = changed;
    apply(() -> table.redefine(changed));
  }

  private void buildWhileChanging(IndexSchema index) {
    try (TableVersion version = table.at(TableVersion.LATEST)) {
      version.buildIndex(
          index,
          () -> {
            long timestamp = ++clock;
            RowSet rows = model.delete(0.3, timestamp);
            apply(() -> table.delete(rows, timestamp));
            oldestReadable = clock;
            table.releaseBefore(clock);
          });
    }
  }

  private void apply(Runnable change) {
    log.add(change);
    change.run();
  }

  private void openReader() {
    boolean latest = random.nextInt(3) == 0;
    long timestamp = latest ? clock : random.nextLong(oldestReadable, clock + 1);
    // A partition commits nothing at or before a timestamp that has been read.
    clock += 25;
    readers.add(
        new Reader(
            table.at(latest ? TableVersion.LATEST : timestamp), schema, model.at(timestamp)));
    if (readers.size() > 2) {
      checkReader();
    }
  }

  private void checkReader() {
    if (!readers.isEmpty()) {
      Reader reader = readers.remove(random.nextInt(readers.size()));
      model.check(reader.schema(), reader.version(), reader.rows());
      reader.version().close();
    }
  }

  private void checkpoint(boolean durable, int changesMeanwhile) {
    TableStore.Image image = table.capture();
    Checkpoint checkpoint = new Checkpoint(schema, new ByteWriter(), log.size());
    for (int left = changesMeanwhile; left > 0; left--) {
      change();
    }
    image.write(checkpoint.bytes());
    folder.syncNames();
    image.finish(durable);
    folder.sweep();
    if (durable) {
      checkpoints.clear();
    }
    checkpoints.add(checkpoint);
  }

  private void failToCheckpoint() {
    TableStore.Image image = table.capture();
    disk.failWhen((call, _) -> call == SimulatedDisk.Call.CREATE && random.nextBoolean());
    try {
      image.write(new ByteWriter());
    } catch (SqlException e) {
      assertEquals(ErrorCode.STORAGE_FAILURE, e.code());
    }
    disk.heal();
    image.finish(false);
    folder.sweep();
  }

  private void restart() {
    table.close();
    while (!readers.isEmpty()) {
      checkReader();
    }
    assertEquals(0, budget.usedBytes());
    folder.sweep();
    assertThat(disk.openHandles()).isEmpty();
    disk = disk.afterPowerLoss();
    folder = TestTables.folder(disk);
    Checkpoint found = checkpoints.get(random.nextInt(checkpoints.size()));
    checkpoints.retainAll(List.of(found));
    table =
        RowTable.read(
            found.schema(), new ByteReader(found.bytes().toByteArray()), folder, budget, limits);
    log.subList(found.logSize(), log.size()).forEach(Runnable::run);
    folder.deleteOrphans();
    oldestReadable = clock;
    Map<Long, List<Value>> rows = model.at(clock);
    assertEquals(rows.size(), table.stats().rows());
    try (TableVersion version = table.at(clock)) {
      model.check(schema, version, rows);
    }
  }

  private void emptyAndDrop() {
    table.delete(TestTables.setOf(model.at(clock).keySet()), clock + 1);
    table.releaseBefore(clock + 1);
    TableStats empty =
        new RowTable(schema, folder, MemoryBudget.root("another", 1 << 20), limits).stats();
    assertEquals(empty, table.stats());
    table.drop();
    folder.sweep();
    assertThat(disk.files()).isEmpty();
    assertEquals(0, budget.usedBytes());
  }

  private IndexSchema newIndex() {
    List<Integer> columns =
        random.ints(1 + random.nextInt(3), 0, schema.columns().size()).distinct().boxed().toList();
    return TestTables.index(++lastIndexId, IndexSchema.Kind.PLAIN, random.nextInt(3) == 0, columns);
  }

  private Batch randomRows() {
    List<SqlType> types = schema.types();
    return RowModel.batchOf(
        types,
        Stream.generate(() ->
                types.stream()
                    .map(type ->
                        random.nextDouble() < nullShare
                            ? Value.NULL
                            : RandomValues.next(random, type))
                    .toList())
            .limit(1 + random.nextInt(random.nextBoolean() ? 3 : maxBatchRows))
            .toList());
  }
}
