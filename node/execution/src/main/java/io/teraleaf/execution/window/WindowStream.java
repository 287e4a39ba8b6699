package io.teraleaf.execution.window;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the columns of a window's calls to rows that come in its order, a page at a time. */
final class WindowStream implements BatchStream {
  private final BatchStream sorted;
  private final SpillSpace space;
  private final int inputWidth;
  private final boolean streams;
  private final long pageBytes;
  private final Pages pages;
  private final List<Calculation> calculations;
  private final Projection pageColumns;
  private final Boundaries boundaries;
  private final Extents.Finder extents;
  private long due;
  private long lastPageWithPartitionStart;
  private boolean exhausted;

  /** Closing it closes the rows and the run's space. */
  WindowStream(WindowRun run, BatchStream sorted) {
    this.sorted = sorted;
    Plan.Window plan = run.plan();
    QueryContext context = run.context();
    space = run.space();
    inputWidth = plan.input().types().size();
    streams = plan.calls().stream().allMatch(Calculations::streams);
    int cursors = plan.calls().stream().mapToInt(Calculations::cursorsOf).sum();
    pageBytes = Pages.bytesPerPage(context, cursors);
    pages = new Pages(space, context, cursors);
    Calculations choices = new Calculations(run, pages);
    calculations = plan.calls().stream().map(choices::of).toList();
    pageColumns = new Projection(choices.columns(), context, context.newRecorder(), run.stats());
    boundaries = new Boundaries(plan);
    extents = new Extents.Finder(pages);
  }

  @Override
  public @Nullable Batch next() {
    while (!exhausted && !isReady()) {
      readMore();
    }
    if (due == pages.count()) {
      return null;
    }
    Pages.Page page = pages.get(due++);
    Extents rows = extents.of(page);
    List<ColumnVector> columns = new ArrayList<>(rows.rows().columns().subList(0, inputWidth));
    for (Calculation calculation : calculations) {
      columns.add(calculation.compute(rows));
    }
    pages.dropBefore(streams ? page.end : rows.partitionStarts()[rows.size() - 1]);
    return new Batch(columns, rows.size());
  }

  /** A page's last partition is complete once a later page has begun another. */
  private boolean isReady() {
    return streams ? due < pages.count() : due < lastPageWithPartitionStart;
  }

  private void readMore() {
    Batch batch = sorted.next();
    if (batch == null) {
      exhausted = true;
      sorted.close();
      return;
    }
    List<ColumnVector> columns = new ArrayList<>(pageColumns.evaluate(batch).columns());
    columns.add(boundaries.of(batch));
    for (Batch rows : new Batch(columns, batch.size()).split(pageBytes)) {
      Pages.Page page = pages.add(rows);
      if (page.firstPartitionStart >= 0) {
        lastPageWithPartitionStart = page.number;
      }
    }
  }

  @Override
  public void close() {
    sorted.close();
    space.close();
  }
}
