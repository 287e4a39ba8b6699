package io.teraleaf.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.ProfileText;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentWriter;
import io.teraleaf.storage.table.BatchRows;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A table of real segment files and buffered rows, which runs fragments. */
final class TestTable implements AutoCloseable {
  record Result(List<List<Value>> rows, OperatorProfile profile) {
    String profileText() {
      return String.join("\n", ProfileText.lines(profile));
    }
  }

  final MemoryBudget memory = MemoryBudget.root("queries", 1L << 30);
  final Executor executor = new Executor(3, memory);
  final List<List<Value>> rows = new ArrayList<>();
  final AtomicInteger openSnapshots = new AtomicInteger();

  private final Path folder;
  private final TableSchema schema;
  private final List<Segment> segments = new ArrayList<>();
  private final List<Batch> buffered = new ArrayList<>();

  TestTable(Path folder, List<SqlType> types) {
    this.folder = folder;
    List<ColumnSchema> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> ColumnSchema.of("c" + i, types.get(i)))
            .toList();
    schema = new TableSchema(1, "test", "t", columns, List.of(), List.of(), "");
  }

  void addSegment(Batch batch) {
    Path file = folder.resolve(segments.size() + ".segment");
    SegmentWriter.write(new LocalDisk(), file, 1, schema.types(), batch);
    segments.add(Segment.open(new LocalDisk(), file, 1, schema.types()));
    rows.addAll(RandomColumns.rows(batch));
  }

  void addBuffered(Batch batch) {
    buffered.add(batch);
    rows.addAll(RandomColumns.rows(batch));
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
    return executor.runFragment(
        plan,
        List.of(),
        context,
        (_, _, _) -> {
          openSnapshots.incrementAndGet();
          return List.of(
              new TableSource.PartitionRows(
                  0,
                  new TableSnapshot() {
                    @Override
                    public List<SegmentRows> segments() {
                      return segments.stream().map(segment -> SegmentRows.all(segment, 0)).toList();
                    }

                    @Override
                    public List<MemoryRows> memoryRows() {
                      return buffered.stream()
                          .<MemoryRows>map(batch -> new BatchRows(batch, 0, null))
                          .toList();
                    }

                    @Override
                    public int skippedSegments() {
                      return 0;
                    }

                    @Override
                    public void close() {
                      openSnapshots.decrementAndGet();
                    }
                  }));
        });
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
    segments.forEach(Segment::close);
    assertThat(openSnapshots).hasValue(0);
    assertThat(memory.usedBytes()).isZero();
  }
}
