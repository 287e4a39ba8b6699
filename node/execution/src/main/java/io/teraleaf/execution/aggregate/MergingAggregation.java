package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanCursor;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The usual aggregation: each thread has states of its own, which are merged. */
public final class MergingAggregation implements Aggregation {
  private final Plan.Aggregate plan;
  private final QueryContext context;
  private final OperatorStats stats;
  private final MergingTables tables;
  private final List<ScanAggregator> scanners = new ArrayList<>();
  private @Nullable Function<Recorder, Consumer<Batch>> onward;

  MergingAggregation(
      Plan.Aggregate plan, GroupSchema schema, QueryContext context, OperatorStats stats) {
    this.plan = plan;
    this.context = context;
    this.stats = stats;
    tables = new MergingTables(schema, context, stats);
  }

  /**
   * For a partial aggregate with keys, before any sink is made: each thread gives the groups that
   * it does not keep to a reader of its own.
   */
  public void passOnTo(Function<Recorder, Consumer<Batch>> newReader) {
    onward = newReader;
  }

  @Override
  public Consumer<Batch> newSink(Recorder recorder) {
    List<Expression> columns = new ArrayList<>(plan.keys());
    RowShape shape = RowShape.ofArguments(plan.calls(), _ -> true, columns);
    Projection projection = new Projection(columns, context, recorder, stats);
    ThreadGroups groups = newThread(recorder);
    return batch -> groups.add(projection.evaluate(batch), shape);
  }

  /** As {@link #newSink}, for a plan whose input is the cursor's scan. */
  public Consumer<Morsel> newScanSink(ScanCursor cursor, Recorder recorder) {
    scanners.add(new ScanAggregator(plan, newThread(recorder), cursor, context, recorder, stats));
    return scanners.getLast()::add;
  }

  private ThreadGroups newThread(Recorder recorder) {
    return tables.newThread(onward == null ? null : onward.apply(recorder));
  }

  /** For a plan to which they {@linkplain FooterAnswers#applies apply}. */
  public FooterAnswers newFooterAnswers() {
    return new FooterAnswers(plan, tables.newThread(null).groups().states());
  }

  @Override
  public Results finish() {
    ScanAggregator.finish(scanners);
    scanners.clear();
    return tables.finish();
  }

  @Override
  public void close() {
    scanners.clear();
    tables.close();
  }
}
