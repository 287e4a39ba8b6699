package io.teraleaf.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.ProfileText;
import io.teraleaf.execution.profile.StatementProfile;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.kernels.Selections;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentWriter;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.BatchRows;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A table of real segment files and buffered rows, which runs fragments. It gives exactly the rows
 * that a seek and the shard hashes ask for, so asking for too few shows.
 */
final class TestTable implements AutoCloseable {
  record Result(List<List<Value>> rows, OperatorProfile profile) {
    String profileText() {
      return String.join(
          "\n", ProfileText.lines(new StatementProfile(profile, 0, _ -> OptionalLong.empty())));
    }
  }

  static final int PARTITION = 3;

  /** A query with less memory uses fewer threads. */
  static final long LEAST_FOR_ALL_THREADS = 3 << 20;

  /** {@code deleted} has a bit for each row. */
  private record Container(
      Batch rows, @Nullable Segment segment, long firstAddress, long[] deleted) {
    boolean shows(int row) {
      return (deleted[row >>> 6] & 1L << row) == 0;
    }
  }

  final MemoryBudget memory = MemoryBudget.root("queries", 1L << 30);
  final SimulatedDisk spillDisk = new SimulatedDisk(0);
  final Executor executor = new Executor(3, memory, TestResources.spillFolder(spillDisk));

  /** The rows that are not deleted, in storage order if segments were added first. */
  final List<List<Value>> rows = new ArrayList<>();

  /** The id of each of those. */
  final List<Value> rowIds = new ArrayList<>();

  final AtomicInteger openSnapshots = new AtomicInteger();
  final TableSchema schema;
  private final Path folder;
  private final List<Container> containers = new ArrayList<>();

  TestTable(Path folder, List<SqlType> types) {
    this(folder, schema(types, List.of(), List.of(), List.of()));
  }

  TestTable(Path folder, TableSchema schema) {
    this.folder = folder;
    this.schema = schema;
  }

  static TableSchema schema(
      List<SqlType> types,
      List<Integer> shardKey,
      List<SortColumn> sortKey,
      List<IndexSchema> indexes) {
    List<ColumnSchema> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> ColumnSchema.of("c" + i, types.get(i)))
            .toList();
    return new TableSchema(1, "test", "t", columns, shardKey, sortKey, "").withIndexes(indexes);
  }

  /** A plain index, which is named for its number. */
  static IndexSchema index(int number, boolean hash, Integer... columns) {
    return new IndexSchema(
        number,
        "i" + number,
        IndexSchema.Kind.PLAIN,
        hash,
        List.of(columns),
        IndexSchema.State.READY,
        "");
  }

  void addSegment(Batch batch) {
    addSegment(batch, _ -> false);
  }

  /** The rows are sorted before they are numbered. */
  void addSegment(Batch batch, IntPredicate deleted) {
    Batch sorted = schema.order().sort(batch);
    Path file = folder.resolve(containers.size() + ".segment");
    SegmentWriter.write(new LocalDisk(), file, 1, schema.types(), sorted);
    add(sorted, Segment.open(new LocalDisk(), file, 1, schema.types()), deleted);
  }

  void addBuffered(Batch batch) {
    addBuffered(batch, _ -> false);
  }

  void addBuffered(Batch batch, IntPredicate deleted) {
    add(batch, null, deleted);
  }

  private void add(Batch batch, @Nullable Segment segment, IntPredicate deleted) {
    long firstAddress = Addresses.of(containers.size(), 0);
    long[] bits = new long[Selections.words(batch.size())];
    for (int row = 0; row < batch.size(); row++) {
      if (deleted.test(row)) {
        bits[row >>> 6] |= 1L << row;
      } else {
        rows.add(batch.row(row));
        rowIds.add(RowIds.of(PARTITION, new long[] {firstAddress + row}, 1).get(0));
      }
    }
    containers.add(new Container(batch, segment, firstAddress, bits));
  }

  Plan.Scan scan(Expression... conditions) {
    return new Plan.Scan(
        schema, IntStream.range(0, schema.columns().size()).boxed().toList(), List.of(conditions));
  }

  Expression.ColumnRef column(int index) {
    return new Expression.ColumnRef(index, schema.types().get(index));
  }

  QueryContext newContext(boolean simd, long memoryLimit) {
    return executor.newContext(
        new Bindings(List.of(), List.of(), 0, "+00:00"),
        new ExecutionOptions(simd, CompileMode.AUTO, memoryLimit, true),
        new Warnings());
  }

  ResultStream start(Plan plan, QueryContext context) {
    return executor.runFragment(plan, List.of(), context, this::open);
  }

  List<TableSource.PartitionRows> open(
      TableSchema table, @Nullable Seek seek, long @Nullable [] shardHashes) {
    List<SegmentRows> segments = new ArrayList<>();
    List<MemoryRows> buffered = new ArrayList<>();
    for (Container part : containers) {
      int[] wanted = wantedRows(part, seek, shardHashes);
      int deleted = Selections.count(part.deleted);
      if (part.segment == null) {
        buffered.add(new SlotsWithGaps(part, wanted));
      } else if (seek == null && shardHashes == null) {
        segments.add(
            new SegmentRows(
                part.segment,
                part.firstAddress,
                deleted == 0 ? null : part.deleted,
                deleted,
                null));
      } else if (wanted.length > 0) {
        segments.add(new SegmentRows(part.segment, part.firstAddress, null, 0, wanted));
      }
    }
    openSnapshots.incrementAndGet();
    return List.of(
        new TableSource.PartitionRows(PARTITION, new Snapshot(segments, buffered, openSnapshots)));
  }

  private int[] wantedRows(Container part, @Nullable Seek seek, long @Nullable [] shardHashes) {
    IntStream wanted = IntStream.range(0, part.rows.size()).filter(part::shows);
    if (shardHashes != null) {
      List<Integer> key = schema.shardKey();
      long[] hashes = RowHashes.of(part.rows.select(key), schema.typesOf(key));
      Set<Long> asked = LongStream.of(shardHashes).boxed().collect(Collectors.toSet());
      wanted = wanted.filter(row -> asked.contains(hashes[row]));
    }
    if (seek != null) {
      wanted =
          wanted.filter(row ->
              seek.ranges().stream()
                  .anyMatch(range -> range.contains(schema, seek.columns(), part.rows, row)));
    }
    return wanted.toArray();
  }

  private record SlotsWithGaps(Container part, int[] shown) implements MemoryRows {
    @Override
    public int slots() {
      return part.rows.size();
    }

    @Override
    public Batch read(List<Integer> columns, int from, int count) {
      int[] rows = IntStream.of(shown).filter(row -> row >= from && row < from + count).toArray();
      return new BatchRows(part.rows, part.firstAddress, rows).read(columns, 0, rows.length);
    }
  }

  private record Snapshot(
      List<SegmentRows> segments, List<MemoryRows> memoryRows, AtomicInteger openCount)
      implements TableSnapshot {
    @Override
    public int skippedSegments() {
      return 0;
    }

    @Override
    public void close() {
      openCount.decrementAndGet();
    }
  }

  Result run(Plan plan, boolean simd) {
    return run(plan, simd, Long.MAX_VALUE);
  }

  Result run(Plan plan, boolean simd, long memoryLimit) {
    try (QueryContext context = newContext(simd, memoryLimit);
        ResultStream stream = start(plan, context)) {
      List<List<Value>> result = new ArrayList<>();
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        result.addAll(RandomColumns.rows(batch));
      }
      return new Result(result, stream.profile());
    }
  }

  @Override
  public void close() {
    executor.close();

    containers.stream().map(Container::segment).filter(Objects::nonNull).forEach(Segment::close);
    assertThat(openSnapshots).hasValue(0);
    assertThat(memory.usedBytes()).isZero();
  }
}
