package io.teraleaf.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Columns are added and widened among writes, upkeep and crashes. A map is the model. */
class AddedColumnsTest {
  private static final int STEPS = 120;
  private static final int MAX_COLUMNS = 9;
  private static final List<SqlType> TYPES =
      List.of(SqlType.INT, SqlType.varchar(9), SqlType.DOUBLE, SqlType.decimal(30, 0));

  private final Map<Long, List<Value>> model = new TreeMap<>();
  private Random random;
  private TestNode node;
  private TableSchema table;
  private long nextId;

  /** What a commit whose outcome is not known yet would make of the model. */
  private @Nullable Map<Long, List<Value>> uncertain;

  static LongStream seeds() {
    Long seed = Long.getLong("seed");
    return seed != null ? LongStream.of(seed) : LongStream.range(0, Long.getLong("seeds", 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rowsOfEveryAgeKeepTheirValues(long seed) {
    random = new Random(Hashes.mix(seed));
    table =
        TestNode.table(1, List.of(SortColumn.ascending(1)))
            .withOptions(new TableOptions(seed % 2 == 1, false, false, 1));
    node = new TestNode(TestNode.SMALL, 64 << 20, seed);
    for (int step = 0; step < STEPS; step++) {
      if (random.nextInt(10) == 0) {
        node.disk.crashAfter(random.nextInt(12));
      }
      try {
        work();
        check();
      } catch (SqlException e) {
        assertThat(node.disk.hasCrashed()).as(e.getMessage()).isTrue();
        recover();
      }
    }
    node.disk.crash();
    recover();
    node.close();
  }

  private void work() {
    switch (random.nextInt(12)) {
      case 0 -> alter();
      case 1 -> node.partition.redefine(table);
      case 2 -> node.partition.checkpoint();
      case 3 ->
          node.partition.optimize(table.id(), RandomColumns.pick(random, OptimizeMode.values()));
      case 4 -> {
        node.partition.releaseBefore(node.clock.next());
        node.partition.maintain();
      }
      case 5, 6 -> deleteSome();
      case 7 -> commitAfterAnAlteration();
      default -> commit(insertSome());
    }
  }

  /** The partition hears of it only later, so readers may be ahead of it. */
  private void alter() {
    List<ColumnSchema> columns = new ArrayList<>(table.columns());
    List<StoredColumns.Slot> slots = new ArrayList<>(StoredColumns.of(table).slots());
    List<IndexSchema> indexes = new ArrayList<>(table.indexes());
    int narrow = table.types().indexOf(SqlType.INT);
    if (narrow >= 0 && random.nextBoolean()) {
      columns.set(narrow, columns.get(narrow).withType(SqlType.BIGINT));
      slots.set(narrow, new StoredColumns.Slot(SqlType.BIGINT, slots.get(narrow).initial()));
    } else if (columns.size() < MAX_COLUMNS) {
      SqlType type = TYPES.get(random.nextInt(TYPES.size()));
      Value initial = valueOf(type);
      indexes.add(
          new IndexSchema(
              10 + columns.size(),
              "by" + columns.size(),
              IndexSchema.Kind.PLAIN,
              random.nextBoolean(),
              List.of(columns.size()),
              IndexSchema.State.READY,
              ""));
      columns.add(ColumnSchema.of("c" + columns.size(), type));
      slots.add(new StoredColumns.Slot(type, initial));
    }
    table =
        table
            .withColumns(columns, List.of(), table.sortKey(), indexes)
            .withVersion(table.version() + 1)
            .withEvolution(table.evolution().next().withColumns(StoredColumns.inOrder(slots)));
  }

  private Value valueOf(SqlType type) {
    long number = random.nextInt(4);
    return number == 0
        ? Value.NULL
        : switch (type.layout()) {
          case LONG -> Value.of(type.equals(SqlType.BIGINT) ? number << 40 : number);
          case DOUBLE -> Value.of(number / 2.0);
          case WIDE -> Value.of(BigInteger.valueOf(number).shiftLeft(70));
          case BYTES -> Value.of("text" + number);
        };
  }

  private long insertSome() {
    long transaction = begin();
    Map<Long, List<Value>> after = new TreeMap<>(model);
    BatchBuilder rows = new BatchBuilder(table.types(), 0);
    for (int left = random.nextInt(1, random.nextInt(5) == 0 ? 50 : 5); left > 0; left--) {
      List<Value> row = new ArrayList<>(table.types().stream().map(this::valueOf).toList());
      row.set(0, Value.of(nextId));
      rows.appendRow(row);
      after.put(nextId++, row);
    }
    node.partition.append(TestNode.step(transaction, 1), table, rows.build());
    uncertain = after;
    return transaction;
  }

  /** As a transaction in doubt does, whose aggregator is gone. */
  private void commitAfterAnAlteration() {
    long transaction = insertSome();
    long timestamp = node.partition.prepare(transaction, 1);
    alter();
    node.partition.redefine(table);
    node.partition.checkpoint();
    node.partition.commitPrepared(transaction, timestamp);
    node.partition.sync();
    settle(true);
  }

  private void deleteSome() {
    Map<Long, Long> doomed;
    try (TableSnapshot rows = node.partition.snapshot(table, node.now(), null)) {
      doomed = TestNode.addressesById(rows);
    }
    doomed.keySet().removeIf(_ -> random.nextInt(3) > 0);
    if (!doomed.isEmpty()) {
      long transaction = begin();
      long[] addresses = doomed.values().stream().mapToLong(Long::longValue).toArray();
      node.partition.delete(TestNode.step(transaction, 1), table, addresses);
      uncertain = new TreeMap<>(model);
      uncertain.keySet().removeAll(doomed.keySet());
      commit(transaction);
    }
  }

  private long begin() {
    long transaction = node.nextTransaction();
    node.partition.begin(transaction);
    return transaction;
  }

  private void commit(long transaction) {
    node.partition.commit(transaction);
    settle(true);
  }

  private void settle(boolean committed) {
    if (committed && uncertain != null) {
      model.clear();
      model.putAll(uncertain);
    }
    uncertain = null;
  }

  private void recover() {
    node.losePower();
    node.partition
        .inDoubt()
        .forEach(doubt -> node.partition.commitPrepared(doubt.transactionId(), doubt.timestamp()));
    node.partition.sync();
    settle(read(null).size() != model.size());
    check();
  }

  private void check() {
    List<List<Value>> expected = model.values().stream().map(this::withAddedColumns).toList();
    assertThat(read(null)).isEqualTo(expected);
    for (IndexSchema index : table.indexes()) {
      int column = index.columns().getFirst();
      Value key = table.stored().slots().get(column).initial();
      if (!key.isNull()) {
        Seek seek = new Seek(index.id(), index.columns(), List.of(KeyRange.point(List.of(key))));
        Predicate<List<Value>> found = row -> row.get(column).equals(key);
        assertThat(read(seek).stream().filter(found).toList())
            .isEqualTo(expected.stream().filter(found).toList());
      }
    }
  }

  private List<Value> withAddedColumns(List<Value> row) {
    return Stream.concat(
            row.stream(),
            table.stored().slots().stream().skip(row.size()).map(StoredColumns.Slot::initial))
        .toList();
  }

  private List<List<Value>> read(@Nullable Seek seek) {
    List<Integer> all = IntStream.range(0, table.columns().size()).boxed().toList();
    List<Batch> batches = new ArrayList<>();
    try (TableSnapshot snapshot = node.partition.snapshot(table, node.now(), seek)) {
      for (SegmentRows rows : snapshot.segments()) {
        int[] shown = TestNode.shown(rows);
        batches.add(rows.segment().seek(all, shown, shown.length));
      }
      snapshot.memoryRows().forEach(rows -> batches.add(rows.read(all, 0, rows.slots())));
      return batches.stream()
          .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
          .sorted(Comparator.comparingLong(row -> ((Value.OfLong) row.getFirst()).value()))
          .toList();
    }
  }
}
