package io.teraleaf.execution.scan;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.pruning.ColumnTests;
import io.teraleaf.execution.pruning.Implication;
import io.teraleaf.execution.pruning.IndexChoice;
import io.teraleaf.execution.pruning.ShardPruning;
import io.teraleaf.execution.pruning.WantedEnds;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.kernels.Selections;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of a scan on one leaf: its snapshots, and the rows of them that its conditions leave. The
 * table is opened when those are first asked for.
 */
public final class TableScan implements AutoCloseable {
  /** The rows that go through the kernels at once: their codes fit the first-level cache. */
  public static final int CHUNK_ROWS = PackedInts.BLOCK;

  private final Plan.Scan plan;
  private final TableSource tables;
  private final ScanPool pool;
  private final QueryContext context;
  private final OperatorStats stats;
  private final List<JoinFilter> joinFilters = new ArrayList<>();
  private final List<ScanCondition> conditions = new ArrayList<>();

  /** For the rows that a partial index vouches for: without the conditions that its own implies. */
  private List<ScanCondition> beyondIndex = conditions;

  private List<TableSource.PartitionRows> partitions = List.of();
  private @Nullable IndexChoice joinChoice;
  private @Nullable WantedEnds wanted;

  /** A morsel for each segment and each batch in memory that has to be read. */
  private @Nullable List<Morsel> unread;

  public TableScan(
      Plan.Scan plan,
      TableSource tables,
      ScanPool pool,
      QueryContext context,
      OperatorStats stats) {
    this.plan = plan;
    this.tables = tables;
    this.pool = pool;
    this.context = context;
    this.stats = stats;
  }

  public void add(JoinFilter filter) {
    if (unread != null) {
      throw new IllegalStateException("the scan has begun");
    }
    joinFilters.add(filter);
  }

  /** Lets the scan leave out other rows, where it can tell them. */
  public void want(WantedEnds ends) {
    wanted = ends;
  }

  /** About how many rows the table has on this leaf. */
  public long tableRows() {
    long rows = 0;
    for (TableSource.PartitionRows partition : tables.open(plan.table(), null, null)) {
      try (TableSnapshot snapshot = partition.rows()) {
        rows += snapshot.segments().stream().mapToLong(SegmentRows::visibleCount).sum();
        rows += snapshot.memoryRows().stream().mapToLong(MemoryRows::slots).sum();
      }
    }
    return rows;
  }

  /** The work that is left, in rows that are read in sequence. */
  public long cost() {
    long cost = 0;
    for (Morsel whole : unread()) {
      cost += (long) whole.rows() * whole.rowCost();
    }
    return cost;
  }

  /**
   * Offers each whole segment, in this order, and leaves out those that need not be read. Tells
   * whether there were any.
   */
  public boolean answerFromMetadata(
      Comparator<Morsel.Stored> order, Predicate<Morsel.Stored> answer) {
    List<Morsel.Stored> segments = new ArrayList<>();
    List<Morsel> others = new ArrayList<>();
    for (Morsel whole : unread()) {
      if (whole instanceof Morsel.Stored stored) {
        segments.add(stored);
      } else {
        others.add(whole);
      }
    }
    int offered = segments.size() + others.size();
    segments.sort(order);
    unread = others;
    for (Morsel.Stored segment : segments) {
      if (!ScanPool.read(segment, _ -> answer.test(segment))) {
        others.add(segment);
        continue;
      }
      boolean allPass = segment.conditions().isEmpty();
      pool.counts().countSkipped(allPass ? 0 : 1);
      if (context.options().profile()) {
        stats.count(allPass ? "segments_from_metadata" : "segments_skipped", 1);
        int rows = allPass ? segment.source().visibleCount() : 0;
        stats.add(rows, 0);
        stats.addInPartition(segment.partition(), 0, rows, 0);
      }
    }
    return others.size() < offered;
  }

  /** Cuts what has to be read into morsels of about this {@link #cost}, in storage order. */
  public List<Morsel> morsels(int targetCost) {
    List<Morsel> morsels = new ArrayList<>();
    for (Morsel whole : unread()) {
      int step = Math.ceilDiv(targetCost, whole.rowCost() * CHUNK_ROWS) * CHUNK_ROWS;
      for (int from = 0; from < whole.rows(); from += step) {
        morsels.add(whole.part(from, Math.min(step, whole.rows() - from)));
      }
    }
    return morsels;
  }

  private List<Morsel> unread() {
    if (unread == null) {
      open();
      unread = listRows();
      for (JoinFilter filter : joinFilters) {
        filter.expect(cost());
      }
    }
    return unread;
  }

  private void open() {
    List<ColumnTest> own = new ColumnTests(context).ofEach(plan.conditions());
    for (int i = 0; i < own.size(); i++) {
      conditions.add(new ScanCondition(plan.conditions().get(i), own.get(i)));
    }
    TableSchema table = plan.table();
    List<ColumnTest> tests = joinFilters.isEmpty() ? own : new ArrayList<>(own);
    for (JoinFilter filter : joinFilters) {

      tests.addAll(filter.keyTests());
      if (filter.hasNoKeys()) {
        return;
      }
    }
    if (!joinFilters.isEmpty()) {
      conditions.addAll(JoinFilter.conditions(joinFilters));
    }
    if (wanted != null && !(joinFilters.isEmpty() && wanted.appliesWith(own))) {
      wanted = null;
    }
    IndexChoice choice = wanted == null ? null : wanted.inIndex(table, own);
    Implication implication = new Implication(table, plan.conditions(), context);
    choice = choice == null ? IndexChoice.of(table, tests, implication) : choice;
    IndexCondition implied = choice == null ? null : choice.seek().implied();
    if (implied != null) {
      List<Expression> met = implication.metInside(implied);
      beyondIndex = new ArrayList<>(conditions);
      for (int i = own.size() - 1; i >= 0; i--) {
        if (met.contains(plan.conditions().get(i))) {
          beyondIndex.remove(i);
        }
      }
    }
    if (choice != null && context.options().profile()) {
      stats.label("index", choice.name());
      if (implied != null || choice.leavesRowsToScan(table)) {
        stats.label("index_condition", implied != null ? "implied" : "not implied");
      }
      joinChoice = choice.equals(IndexChoice.of(table, own, implication)) ? null : choice;
    }
    if (choice == null || !choice.seek().ranges().isEmpty()) {
      partitions =
          tables.open(
              table, choice == null ? null : choice.seek(), ShardPruning.hashes(table, tests));
    }
  }

  private List<Morsel> listRows() {
    List<Morsel> wholes = new ArrayList<>();
    int skipped = 0;
    for (TableSource.PartitionRows partition : partitions) {
      if (context.options().profile()) {
        stats.addInPartition(partition.partition(), 0, 0, 0);
      }
      skipped += partition.rows().skippedSegments();
      for (SegmentRows rows : partition.rows().segments()) {
        Morsel whole = toMorsel(rows, partition.partition());
        if (whole == null) {
          skipped++;
        } else {
          wholes.add(whole);
        }
      }
      for (MemoryRows rows : partition.rows().memoryRows()) {
        wholes.add(
            new Morsel.Buffered(
                rows,
                partition.partition(),
                0,
                rows.slots(),
                rows.isVouched() ? beyondIndex : conditions));
      }
    }
    pool.counts().countSkipped(skipped);
    if (context.options().profile() && !plan.table().options().rowstore()) {
      stats.count("segments_skipped", skipped);
      stats.count("segments_scanned", 0);
    }
    return wholes;
  }

  /** Null if no row of the segment can pass. */
  private @Nullable Morsel toMorsel(SegmentRows rows, int partition) {
    Segment segment = rows.segment();
    int[] picked = rows.picked();
    List<ScanCondition> due = rows.vouched() ? beyondIndex : conditions;
    List<ScanCondition> open = picked != null && picked.length == 1 ? due : unsettled(due, segment);
    if (open == null || rows.visibleCount() == 0) {
      return null;
    }
    int[] ends =
        wanted == null
            ? null
            : wanted.inSegment(plan.table(), rows, open.stream().map(one -> one.test).toList());
    if (ends != null) {
      SegmentRows few = new SegmentRows(segment, rows.firstAddress(), null, 0, ends);
      return ends.length == 0 ? null : new Morsel.Picked(few, partition, 0, ends.length, open);
    }
    if (picked == null) {
      return new Morsel.Stored(rows, partition, 0, segment.rowCount(), open);
    }
    if (picked.length < CHUNK_ROWS || picked.length * Morsel.Picked.ROW_COST < segment.rowCount()) {
      return new Morsel.Picked(rows, partition, 0, picked.length, open);
    }
    return new Morsel.Stored(hideAllBut(picked, rows), partition, 0, segment.rowCount(), open);
  }

  /** So many rows are read faster by the kernels than one by one. */
  private static SegmentRows hideAllBut(int[] picked, SegmentRows rows) {
    int rowCount = rows.segment().rowCount();
    long[] hidden = new long[Selections.words(rowCount)];
    Selections.selectAll(hidden, rowCount);
    for (int row : picked) {
      hidden[row >>> 6] &= ~(1L << row);
    }
    return new SegmentRows(
        rows.segment(), rows.firstAddress(), hidden, rowCount - picked.length, null);
  }

  private static @Nullable List<ScanCondition> unsettled(
      List<ScanCondition> conditions, Segment segment) {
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

  /** A cursor for one thread, whose arrays are no larger than the rows need. */
  public ScanCursor newCursor(Recorder recorder) {
    int chunkRows = 0;
    for (Morsel whole : unread()) {
      chunkRows = Math.clamp(whole.rows(), chunkRows, CHUNK_ROWS);
    }
    return new ScanCursor(conditions, chunkRows, pool, context, recorder, stats);
  }

  /** Puts the joins' filters, if there are any, above the profile of the scan itself. */
  public OperatorProfile withFilters(OperatorProfile scan) {
    return joinFilters.isEmpty()
        ? scan
        : FilterProfile.of(plan, joinFilters, joinChoice, context.bindings().parameters(), scan);
  }

  @Override
  public void close() {
    for (TableSource.PartitionRows partition : partitions) {
      partition.rows().close();
    }
    joinFilters.forEach(JoinFilter::close);
  }
}
