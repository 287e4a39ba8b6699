package io.teraleaf.execution.aggregate;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.pruning.WantedEnds;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.kernels.Selections;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.AggregateCall.Kind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.segment.PagedData;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers COUNT, MIN and MAX without groups from what is known of a segment before it is read. */
public final class FooterAnswers {
  /** With more than one row in this many deleted, looking at those costs as much as a scan. */
  private static final int MAX_DELETED_SHARE = 16;

  private static final int NO_COLUMN = Integer.MIN_VALUE;

  private final List<AggregateCall> calls;
  private final List<SortColumn> sortKey;
  private final int[] columns;
  private final States states;

  /** For each MIN or MAX, the best value that a row is known to have. */
  private final Value[] best;

  /** The plan is one to which this {@link #applies}. */
  FooterAnswers(Plan.Aggregate plan, States states) {
    this.states = states;
    Plan.Scan scan = (Plan.Scan) plan.input();
    calls = plan.calls();
    sortKey = scan.table().sortKey();
    columns = new int[calls.size()];
    Arrays.setAll(columns, call -> columnOf(calls.get(call), scan));
    best = new Value[calls.size()];
    Arrays.fill(best, Value.NULL);
  }

  public static boolean applies(Plan.Aggregate plan) {
    if (!plan.keys().isEmpty() || !(plan.input() instanceof Plan.Scan scan)) {
      return false;
    }
    for (AggregateCall call : plan.calls()) {
      boolean bare = call.arguments().isEmpty() || columnOf(call, scan) >= 0;
      boolean known =
          switch (call.kind()) {
            case COUNT, MIN, MAX, ANY_VALUE -> true;
            default -> false;
          };
      if (!bare || call.distinct() || !known) {
        return false;
      }
    }
    return true;
  }

  private static int columnOf(AggregateCall call, Plan.Scan scan) {
    return call.arguments().size() == 1 && call.arguments().getFirst() instanceof ColumnRef bare
        ? scan.columns().get(bare.index())
        : NO_COLUMN;
  }

  /** Present if every call is a MIN or MAX of one column. */
  public Optional<WantedEnds> wantedEnds() {
    int smallest = 0;
    int largest = 0;
    for (int call = 0; call < calls.size(); call++) {
      if (calls.get(call).kind() == Kind.MIN && columns[call] == columns[0]) {
        smallest = 1;
      } else if (isMax(call) && columns[call] == columns[0]) {
        largest = 1;
      } else {
        return Optional.empty();
      }
    }
    return calls.isEmpty()
        ? Optional.empty()
        : Optional.of(new WantedEnds(columns[0], new Seek.Ends(smallest, largest), false));
  }

  /** Puts first the segments that may hold the first MIN or MAX, so that it rules out the rest. */
  public int comparePromise(Morsel.Stored left, Morsel.Stored right) {
    for (int call = 0; call < calls.size(); call++) {
      if (calls.get(call).kind() != Kind.COUNT) {
        return compare(call, bound(call, right), bound(call, left));
      }
    }
    return 0;
  }

  /** Adds a whole segment to the aggregation, or tells that its rows must be read. */
  public boolean answer(Morsel.Stored segment) {
    Value[] results = new Value[calls.size()];
    for (int call = 0; call < results.length; call++) {
      Value result =
          calls.get(call).kind() == Kind.COUNT ? count(call, segment) : extreme(call, segment);
      if (result == null) {
        return false;
      }
      results[call] = result;
    }
    for (int call = 0; call < results.length; call++) {
      if (!results[call].isNull()) {
        Layout layout = calls.get(call).type().layout();
        states.merge(call, new int[1], ColumnVector.of(layout, List.of(results[call])));
      }
    }
    return true;
  }

  private @Nullable Value count(int call, Morsel.Stored whole) {
    int nulls = columns[call] == NO_COLUMN ? 0 : whole.segment().column(columns[call]).nullCount();
    boolean known =
        whole.conditions().isEmpty() && (nulls == 0 || whole.source().deleted() == null);
    return known ? Value.of((long) whole.source().visibleCount() - nulls) : null;
  }

  /** NULL if the segment has nothing better than is known; null if its rows must be read. */
  private @Nullable Value extreme(int call, Morsel.Stored whole) {
    SegmentColumn column = whole.segment().column(columns[call]);
    if (!column.hasBounds()) {
      return null;
    }
    Value bound = bound(call, whole);
    if (compare(call, bound, best[call]) <= 0) {
      return Value.NULL;
    }
    if (!whole.conditions().isEmpty()) {
      return null;
    }
    long[] deleted = whole.source().deleted();
    Value value = bound;
    if (deleted != null && !sortKey.isEmpty() && sortKey.getFirst().column() == columns[call]) {
      value = outermostVisible(call, column, deleted, whole.rows());
    } else if (deleted != null && mayBeDeleted(bound, column, deleted, whole)) {
      return null;
    }
    best[call] = compare(call, value, best[call]) > 0 ? value : best[call];
    return value;
  }

  /** For the column by which the segment is sorted. NULLs sort as the smallest values. */
  private Value outermostVisible(int call, SegmentColumn column, long[] deleted, int rows) {
    boolean descending = sortKey.getFirst().descending();
    int from = descending ? 0 : column.nullCount();
    int end = from + rows - column.nullCount();
    int step = isMax(call) == descending ? 1 : -1;
    for (int row = step > 0 ? from : end - 1; row >= from && row < end; row += step) {
      if ((deleted[row >>> 6] & 1L << row) == 0) {
        return column.data().seek(new int[] {row}, 1).get(0);
      }
    }
    return Value.NULL;
  }

  /** False if no deleted row has the value, so that a visible one must. */
  private static boolean mayBeDeleted(
      Value bound, SegmentColumn column, long[] deleted, Morsel.Stored whole) {
    if (whole.source().deletedCount() > whole.rows() / MAX_DELETED_SHARE
        || column.data() instanceof PagedData) {
      return true;
    }
    int[] rows = Selections.list(deleted, 0, whole.rows());
    ColumnVector values = column.data().seek(rows, rows.length);
    ColumnVector wanted = ColumnVector.of(values.layout(), List.of(bound));
    for (int row = 0; row < rows.length; row++) {
      if (RowOrder.compare(values, row, wanted, 0, column.type().collation()) == 0) {
        return true;
      }
    }
    return false;
  }

  private Value bound(int call, Morsel.Stored whole) {
    SegmentColumn column = whole.segment().column(columns[call]);
    return isMax(call) ? column.max() : column.min();
  }

  /** Positive if the left is the better answer. NULL is the worst. */
  private int compare(int call, Value left, Value right) {
    int order = Value.compare(left, right, calls.get(call).type().collation());
    return isMax(call) || left.isNull() || right.isNull() ? order : -order;
  }

  private boolean isMax(int call) {
    return calls.get(call).kind() == Kind.MAX;
  }
}
