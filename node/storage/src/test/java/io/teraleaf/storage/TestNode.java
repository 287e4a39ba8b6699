package io.teraleaf.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.transaction.WriteStep;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** An engine on a simulated disk, with tables whose rows follow from their ids. */
final class TestNode implements AutoCloseable {
  static final Path FOLDER = Path.of("/data/0");
  static final TableSchema SORTED = table(1, List.of(SortColumn.ascending(1)));
  static final TableSchema UNSORTED = table(2, List.of());
  static final int SEGMENT_ROWS = 32;
  static final int BUFFER_ROWS = 10;
  static final StorageOptions SMALL =
      StorageOptions.DEFAULT
          .withRows(SEGMENT_ROWS, BUFFER_ROWS)
          .withTimes(Duration.ofSeconds(20), Duration.ZERO)
          .withoutBackground();

  /** Failures are provoked by the thousand. */
  private static final Logger LOGGER = Logger.getLogger("io.teraleaf.storage");

  static {
    LOGGER.setLevel(Level.OFF);
  }

  private final StorageOptions options;
  private final long memoryBytes;
  private final AtomicLong transactions = new AtomicLong();
  private Instant wall = Instant.parse("2030-01-01T00:00:00Z");

  SimulatedDisk disk;
  HybridClock clock;
  MemoryBudget budget;
  StorageEngine engine;
  Partition partition;

  TestNode(StorageOptions options) {
    this(options, 64 << 20, 1);
  }

  TestNode(StorageOptions options, long memoryBytes, long seed) {
    this.options = options;
    this.memoryBytes = memoryBytes;
    boot(new SimulatedDisk(seed));
    partition = FakeFollowers.alone(engine.create(FOLDER));
  }

  static TableSchema table(long id, List<SortColumn> sortKey) {
    return new TableSchema(
        id,
        "shop",
        "t" + id,
        List.of(
            ColumnSchema.of("id", SqlType.BIGINT), ColumnSchema.of("label", SqlType.varchar(20))),
        List.of(),
        sortKey,
        "");
  }

  static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  static Batch rows(long from, long to) {
    BatchBuilder rows = new BatchBuilder(SORTED.types(), 0);
    LongStream.range(from, to).forEach(id -> rows.appendRow(List.of(Value.of(id), label(id))));
    return rows.build();
  }

  /** The ids in the order stored, after checking that each row is whole and each segment sorted. */
  static List<Long> ids(TableSchema table, TableSnapshot snapshot) {
    List<Batch> batches = new ArrayList<>();
    for (SegmentRows rows : snapshot.segments()) {
      int[] shown = shown(rows);
      batches.add(rows.segment().read(0, rows.segment().rowCount()).gather(shown, shown.length));
    }
    assertThat(batches).allMatch(batch -> isSorted(table, List.of(batch)));
    snapshot.memoryRows().forEach(rows -> batches.add(rows.read(List.of(0, 1), 0, rows.slots())));
    List<Long> ids = new ArrayList<>();
    for (Batch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        long id = ((LongVector) batch.column(0)).values()[row];
        if (!batch.column(1).get(row).equals(label(id))) {
          throw new AssertionError("row " + id + " has the label " + batch.column(1).get(row));
        }
        ids.add(id);
      }
    }
    return ids;
  }

  static Map<Long, Long> addressesById(TableSnapshot snapshot) {
    Map<Long, Long> addresses = new TreeMap<>();
    for (SegmentRows rows : snapshot.segments()) {
      Batch all = rows.segment().read(0, rows.segment().rowCount());
      for (int row : shown(rows)) {
        addresses.put(KeyedTable.at(all, 0, row), rows.firstAddress() + row);
      }
    }
    for (MemoryRows rows : snapshot.memoryRows()) {
      Batch batch = rows.read(List.of(0, RowIds.COLUMN), 0, rows.slots());
      for (int row = 0; row < batch.size(); row++) {
        addresses.put(KeyedTable.at(batch, 0, row), KeyedTable.at(batch, 1, row));
      }
    }
    return addresses;
  }

  static int[] shown(SegmentRows rows) {
    return rows.picked() != null
        ? rows.picked()
        : IntStream.range(0, rows.segment().rowCount())
            .filter(row -> rows.deleted() == null || (rows.deleted()[row / 64] >>> row & 1) == 0)
            .toArray();
  }

  /** For tables from which nothing has been deleted. */
  static List<Segment> segments(TableSnapshot snapshot) {
    return snapshot.segments().stream().map(SegmentRows::segment).toList();
  }

  /** The only step of a statement. */
  static WriteStep step(long transaction, int number) {
    return new WriteStep(
        transaction, number, number, WriteStep.NO_SNAPSHOT, Duration.ofSeconds(20), () -> {});
  }

  static boolean isSorted(TableSchema table, List<Batch> batches) {
    BatchBuilder builder = new BatchBuilder(table.types(), 0);
    batches.forEach(builder::append);
    Batch all = builder.build();
    RowOrder order = table.order();
    return IntStream.range(1, all.size())
        .allMatch(row -> order.compare(all, row - 1, all, row) <= 0);
  }

  static List<Long> sorted(List<Long> ids) {
    return ids.stream().sorted().toList();
  }

  static void assertFails(ErrorCode code, String text, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(SqlException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(text);
  }

  static void assertFails(ErrorCode code, Runnable call) {
    assertFails(code, "", call);
  }

  private static Value label(long id) {
    long key = id * 7919 % 23;
    return key == 0 ? Value.NULL : Value.of((id % 2 == 0 ? "key" : "KEY") + key);
  }

  /** Starts an engine with no partition open and a wall clock that has gone back. */
  void boot(SimulatedDisk next) {
    disk = next;
    wall = wall.minusSeconds(3600);
    clock = new HybridClock(() -> wall);
    budget = MemoryBudget.root("storage", memoryBytes);
    engine =
        new StorageEngine(
            disk,
            clock,
            budget,
            MemoryBudget.root("rowstore tables", 1L << 30),
            RangeCondition::of,
            options);
  }

  /** Ends the old process, whose disk must have crashed unless it is to stop cleanly. */
  void restart(SimulatedDisk next) {
    engine.close();
    boot(next);
    partition = FakeFollowers.alone(engine.open(FOLDER));
  }

  void losePower() {
    restart(disk.afterPowerLoss());
  }

  void passTime(Duration time) {
    wall = wall.plus(time);
  }

  long nextTransaction() {
    return transactions.incrementAndGet();
  }

  /** Begins a transaction whose first statement appends a range of ids. */
  long write(TableSchema table, long from, long to) {
    long transaction = nextTransaction();
    partition.begin(transaction);
    partition.append(step(transaction, 1), table, rows(from, to));
    return transaction;
  }

  long insert(TableSchema table, long from, long to) {
    return partition.commit(write(table, from, to));
  }

  ReadView now() {
    return ReadView.at(clock.next());
  }

  List<Long> read(TableSchema table, ReadView view) {
    try (TableSnapshot snapshot = partition.snapshot(table.id(), view, null)) {
      return ids(table, snapshot);
    }
  }

  /** The committed ids, in ascending order. */
  List<Long> read(TableSchema table) {
    return sorted(read(table, now()));
  }

  TableStats stats(TableSchema table) {
    return partition.tableStats(table.id());
  }

  List<Path> files(String suffix) {
    return disk.files().stream().filter(file -> file.toString().endsWith(suffix)).toList();
  }

  /** Fails on a leak. */
  @Override
  public void close() {
    disk.beforeEachCall((_, _) -> {});
    engine.close();
    assertThat(disk.openHandles()).isEmpty();
    assertThat(budget.usedBytes()).isZero();
  }
}
