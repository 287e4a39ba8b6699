package io.teraleaf.execution.join;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pairs batches with the rows of a {@link JoinTable}, for one thread at a time. */
public final class Prober {
  private static final long MAX_BATCH_BYTES = 4 << 20;

  private final JoinTable table;
  private final Plan.HashJoin join;
  private final QueryContext context;
  private final Projection keys;
  private final @Nullable Projection residual;
  private final List<Integer> residualColumns;
  private final List<SqlType> probeTypes;
  private final Deque<Batch> ready = new ArrayDeque<>(2);

  private Batch probe = new Batch(List.of(), 0);
  private Batch probeKeys = probe;

  /** For each probe row, the next build row to try. */
  private int[] candidates = {};

  private int probeRow;
  private boolean @Nullable [] probeMatched;
  private int[] probeRows = {};
  private int[] buildRows = {};
  private int nextUnmatchedBuildRow;

  public Prober(JoinTable table, QueryContext context, Recorder recorder, OperatorStats stats) {
    this.table = table;
    this.context = context;
    join = table.join();
    probeTypes = join.probe().types();
    keys =
        new Projection(
            join.keys().stream().map(Plan.JoinKey::probe).toList(), context, recorder, stats);
    if (join.residual().isEmpty()) {
      residualColumns = List.of();
      residual = null;
    } else {
      Expression all =
          join.residual().size() == 1
              ? join.residual().getFirst()
              : new Expression.And(join.residual());
      residualColumns = all.inputColumns();
      residual =
          new Projection(
              List.of(Plans.renumbered(all, residualColumns::indexOf)), context, recorder, stats);
    }
  }

  /** Takes the next batch, once {@link #next} has given all for the one before. */
  public void start(Batch batch) {
    probe = batch;
    probeKeys = keys.evaluate(batch);
    candidates = table.firstRows(probeKeys);
    probeRow = 0;
    probeMatched = join.preserved() == Plan.Preserved.PROBE ? new boolean[batch.size()] : null;
    int pairs = Math.clamp((long) batch.size() * table.longestChain(), 1, Batch.TARGET_ROWS);
    if (probeRows.length < pairs) {
      probeRows = new int[pairs];
      buildRows = new int[pairs];
    }
  }

  /** More of the join's rows for the batch; null at their end. */
  public @Nullable Batch next() {
    while (ready.isEmpty() && probeRow < probe.size()) {
      context.checkCancelled();
      int count = passResidual(verifyKeys(listCandidates()));
      mark(probeMatched, probeRows, count);
      mark(table.matched(), buildRows, count);
      offer(pairs(join.columns(), count));
    }
    if (ready.isEmpty() && probeMatched != null) {
      offer(unmatched(probe, probeMatched, 0, probe.size(), 0));
      probeMatched = null;
    }
    return ready.poll();
  }

  /** More of the preserved build rows that had no partner, once all probing has ended. */
  public @Nullable Batch nextUnmatched() {
    boolean[] matched = table.matched();
    while (ready.isEmpty() && matched != null && nextUnmatchedBuildRow < matched.length) {
      int from = nextUnmatchedBuildRow;
      nextUnmatchedBuildRow = Math.min(matched.length, from + Batch.TARGET_ROWS);
      offer(unmatched(table.rows(), matched, from, nextUnmatchedBuildRow, probeTypes.size()));
    }
    return ready.poll();
  }

  /** A long string that is repeated is small here, but not for a reader that copies the rows. */
  private void offer(Batch batch) {
    if (batch.size() > 0) {
      ready.addAll(batch.split(MAX_BATCH_BYTES));
    }
  }

  private int listCandidates() {
    int[] next = table.next();
    int[] pending = candidates;
    int row = probeRow;
    int count = 0;
    if (next == null) {
      for (int end = Math.min(pending.length, row + probeRows.length); row < end; row++) {
        probeRows[count] = row;
        buildRows[count] = pending[row];
        count += ~pending[row] >>> 31;
      }
    } else {
      for (; row < pending.length; row++) {
        int match = pending[row];
        for (; match != JoinTable.NONE && count < probeRows.length; match = next[match]) {
          probeRows[count] = row;
          buildRows[count++] = match;
        }
        if (match != JoinTable.NONE) {
          pending[row] = match;
          break;
        }
      }
    }
    probeRow = row;
    return count;
  }

  /** Drops the pairs that have only their hashes in common. */
  private int verifyKeys(int candidateCount) {
    int count = candidateCount;
    for (int key = 0; key < join.keys().size() && !table.hasOneIntegerKey(); key++) {
      ColumnVector sought = probeKeys.column(key);
      ColumnVector stored = table.keys().column(key);
      Collation collation = join.keys().get(key).build().type().collation();
      int kept = 0;
      for (int pair = 0; pair < count; pair++) {
        if (areEqual(sought, probeRows[pair], stored, buildRows[pair], collation)) {
          probeRows[kept] = probeRows[pair];
          buildRows[kept++] = buildRows[pair];
        }
      }
      count = kept;
    }
    return count;
  }

  /** Equal strings mostly have equal bytes, which are much quicker to compare than weights. */
  private static boolean areEqual(
      ColumnVector left, int leftRow, ColumnVector right, int rightRow, Collation collation) {
    return RowOrder.compare(left, leftRow, right, rightRow, Collation.BINARY) == 0
        || (!collation.isExact()
            && RowOrder.compare(left, leftRow, right, rightRow, collation) == 0);
  }

  private int passResidual(int count) {
    if (residual == null || count == 0) {
      return count;
    }
    int[] passed = new int[count];
    int kept = residual.trueRows(pairs(residualColumns, count), passed);
    for (int pair = 0; pair < kept; pair++) {
      probeRows[pair] = probeRows[passed[pair]];
      buildRows[pair] = buildRows[passed[pair]];
    }
    return kept;
  }

  private static void mark(boolean @Nullable [] matched, int[] rows, int count) {
    for (int pair = 0; matched != null && pair < count; pair++) {
      // Threads that only read a flag can share its cache line.
      if (!matched[rows[pair]]) {
        matched[rows[pair]] = true;
      }
    }
  }

  private Batch pairs(List<Integer> columns, int count) {
    boolean eachProbeRowOnce = table.next() == null && count == probe.size();
    List<ColumnVector> vectors = new ArrayList<>(columns.size());
    for (int column : columns) {
      if (column >= probeTypes.size()) {
        vectors.add(table.rows().column(column - probeTypes.size()).gather(buildRows, count));
      } else {
        ColumnVector vector = probe.column(column);
        vectors.add(eachProbeRowOnce ? vector : vector.gather(probeRows, count));
      }
    }
    return new Batch(vectors, count);
  }

  /** The unmatched rows in a range of one side, whose columns begin at {@code firstColumn}. */
  private Batch unmatched(Batch side, boolean[] matched, int from, int to, int firstColumn) {
    int[] rows = new int[to - from];
    int count = 0;
    for (int row = from; row < to; row++) {
      rows[count] = row;
      count += matched[row] ? 0 : 1;
    }
    List<ColumnVector> vectors = new ArrayList<>(join.columns().size());
    for (int column : join.columns()) {
      int own = column - firstColumn;
      vectors.add(
          own >= 0 && own < side.columns().size()
              ? side.column(own).gather(rows, count)
              : ColumnVector.repeat(layoutOf(column), Value.NULL, count));
    }
    return new Batch(vectors, count);
  }

  private Layout layoutOf(int column) {
    return column < probeTypes.size()
        ? probeTypes.get(column).layout()
        : table.rows().column(column - probeTypes.size()).layout();
  }
}
