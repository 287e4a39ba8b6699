package io.teraleaf.execution.window;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.aggregate.Accumulator;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.List;

/**
 * An aggregate that has no {@link Fold}. Each frame that differs from the one before is a group of
 * an ordinary accumulator. So it suits frames that are whole partitions, and results that are as
 * long as their frames.
 */
final class GroupedFrames implements Calculation {
  private final AggregateCall call;
  private final List<Integer> columns;
  private final Cursor cursor;
  private final Edge startEdge;
  private final Edge endEdge;
  private final QueryContext context;
  private final OperatorStats stats;
  private final MemoryBudget memory;
  private long lastStart = -1;
  private long lastEnd = -1;
  private Value lastResult = Value.NULL;

  /** The call's arguments are in these columns of the pages. */
  GroupedFrames(
      AggregateCall call, List<Integer> columns, Pages pages, Edge start, Edge end, WindowRun run) {
    this.call = call;
    this.columns = columns;
    cursor = new Cursor(pages, columns.getFirst());
    startEdge = start;
    endEdge = end;
    context = run.context();
    stats = run.stats();
    memory = run.space().child().memory();
  }

  @Override
  public ColumnVector compute(Extents page) {
    long[] starts = startEdge.positions(page);
    long[] ends = endEdge.positions(page);
    // Group 0 stands for the last frame of the page before.
    int[] groups = new int[page.size()];
    int count = 0;
    for (int row = 0; row < groups.length; row++) {
      count += starts[row] == lastStart && ends[row] == lastEnd ? 0 : 1;
      groups[row] = count;
      lastStart = starts[row];
      lastEnd = ends[row];
    }
    VectorBuilder results = new VectorBuilder(call.type().layout(), count + 1);
    results.append(lastResult);
    if (count > 0) {
      Feed feed = new Feed(count);
      for (int row = 0; row < groups.length; row++) {
        if (groups[row] != (row == 0 ? 0 : groups[row - 1])) {
          feed.add(groups[row] - 1, starts[row], ends[row]);
        }
      }
      feed.flush();
      results.appendAll(feed.accumulator.results(0, count));
    }
    memory.resize(results.retainedBytes());
    ColumnVector values = results.build();
    lastResult = count == 0 ? lastResult : values.get(count);
    return values.gather(groups, groups.length);
  }

  /** Collects rows of one page for the accumulator, since most frames are short. */
  private final class Feed {
    private final Accumulator accumulator = Accumulator.of(call, context, stats);
    private final int[] rows = new int[Batch.TARGET_ROWS];
    private final int[] groups = new int[Batch.TARGET_ROWS];
    private Batch source = Batch.ONE_EMPTY_ROW;
    private long sourcePage = -1;
    private int size;

    Feed(int groupCount) {
      accumulator.grow(groupCount);
    }

    void add(int group, long start, long end) {
      for (long position = start; position < end; position++) {
        int row = cursor.seek(position);
        if (size == rows.length || cursor.page().number != sourcePage) {
          flush();
          source = cursor.rows().select(columns);
          sourcePage = cursor.page().number;
        }
        rows[size] = row;
        groups[size++] = group;
      }
    }

    void flush() {
      context.checkCancelled();
      if (size > 0) {
        accumulator.add(groups, source.gather(rows, size));
        memory.resize(accumulator.retainedBytes());
        size = 0;
      }
    }
  }
}
