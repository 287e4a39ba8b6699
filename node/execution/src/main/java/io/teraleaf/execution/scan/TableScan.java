package io.teraleaf.execution.scan;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.pruning.ColumnTests;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a scan on one leaf: its snapshots, and the segments that its conditions leave. */
public final class TableScan implements AutoCloseable {
  /** The rows that go through the kernels at once: their codes fit the first-level cache. */
  public static final int CHUNK_ROWS = PackedInts.BLOCK;

  private final QueryContext context;
  private final OperatorStats stats;
  private final List<ScanCondition> conditions;
  private final List<TableSnapshot> snapshots;
  private final LongAdder rowsScanned;
  private final List<Integer> allColumns;

  /** Opens the table; {@code rowsScanned} is the node's count of the rows that scans read. */
  public TableScan(
      Plan.Scan plan,
      TableSource tables,
      QueryContext context,
      OperatorStats stats,
      LongAdder rowsScanned) {
    this.context = context;
    this.stats = stats;
    this.rowsScanned = rowsScanned;
    ColumnTests tests = new ColumnTests(context);
    conditions =
        plan.conditions().stream().map(condition -> new ScanCondition(condition, tests)).toList();
    snapshots =
        tables.open(plan.table(), null, null).stream()
            .map(TableSource.PartitionRows::rows)
            .toList();
    allColumns = IntStream.range(0, plan.table().columns().size()).boxed().toList();
  }

  public long rowCount() {
    long rows = 0;
    for (TableSnapshot snapshot : snapshots) {
      for (SegmentRows segment : snapshot.segments()) {
        rows += segment.visibleCount();
      }
      for (MemoryRows batch : snapshot.memoryRows()) {
        rows += batch.slots();
      }
    }
    return rows;
  }

  /** Cuts what has to be read into morsels of about this many rows, in storage order. */
  public List<Morsel> morsels(int targetRows) {
    int step = Math.ceilDiv(targetRows, CHUNK_ROWS) * CHUNK_ROWS;
    List<Morsel> morsels = new ArrayList<>();
    int skipped = 0;
    for (TableSnapshot snapshot : snapshots) {
      for (SegmentRows stored : snapshot.segments()) {
        Segment segment = stored.segment();
        List<ScanCondition> open = unsettledConditions(segment);
        skipped += open == null ? 1 : 0;
        for (int from = 0; open != null && from < segment.rowCount(); from += step) {
          morsels.add(
              new Morsel.Stored(segment, from, Math.min(step, segment.rowCount() - from), open));
        }
      }
      for (MemoryRows rows : snapshot.memoryRows()) {
        Batch batch = rows.read(allColumns, 0, rows.slots());
        for (int from = 0; from < batch.size(); from += step) {
          morsels.add(new Morsel.Buffered(batch, from, Math.min(step, batch.size() - from)));
        }
      }
    }
    stats.count("segments_skipped", skipped);
    stats.count("segments_scanned", 0);
    return morsels;
  }

  /** Null if no row of the segment can pass. */
  private @Nullable List<ScanCondition> unsettledConditions(Segment segment) {
    List<ScanCondition> open = new ArrayList<>();
    for (ScanCondition condition : conditions) {
      ColumnTest.Verdict verdict = condition.test.judge(segment);
      if (verdict == ColumnTest.Verdict.NONE) {
        return null;
      }
      if (verdict == ColumnTest.Verdict.SOME) {
        open.add(condition);
      }
    }
    return open;
  }

  /** A cursor for one thread. */
  public ScanCursor newCursor(Recorder recorder) {
    return new ScanCursor(conditions, context, recorder, stats, rowsScanned);
  }

  @Override
  public void close() {
    snapshots.forEach(TableSnapshot::close);
  }
}
