package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanPool;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scan together with the filters and projections directly above it, run on the scan pool.
 *
 * <p>An aggregate or top-N gives it a worker for each thread. Any other reader pulls batches in
 * storage order.
 */
final class ScanOperator extends Operator {
  private static final int MIN_MORSEL_ROWS = 16 * TableScan.CHUNK_ROWS;
  private static final int MORSELS_PER_THREAD = 8;

  private final Plan.Scan scanPlan;
  private final OperatorStats scanStats = new OperatorStats();
  private final List<ScanThread.Stage> stages = new ArrayList<>();
  private final ScanPool pool;
  private final TableScan scan;
  private @Nullable ReadAhead stream;

  ScanOperator(Plan plan, TableSource tables, ScanPool pool, QueryContext context) {
    super(plan, context, List.of());
    Plan below = plan;
    for (; below instanceof Plan.Unary stage; below = stage.input()) {
      stages.addFirst(new ScanThread.Stage(stage, new OperatorStats()));
    }
    scanPlan = (Plan.Scan) below;
    this.pool = pool;
    scan = new TableScan(scanPlan, tables, context, scanStats, pool.rowsScanned());
  }

  static boolean canRun(Plan plan) {
    return switch (plan) {
      case Plan.Filter filter -> canRun(filter.input());
      case Plan.Project project -> canRun(project.input());
      default -> plan instanceof Plan.Scan;
    };
  }

  /**
   * Lets the scan drop rows whose keys equal no row of a join's build side. Call it before the
   * first row is read, and on every leaf, so that their profiles have one shape.
   *
   * @param probeKeys over this operator's output, with the types in which they are compared
   */
  void filterBy(List<Expression> probeKeys, Batch buildKeys) {}

  /** The table's column that an output column repeats unchanged. */
  OptionalInt tableColumnOf(int output) {
    int column = output;
    for (ScanThread.Stage stage : stages.reversed()) {
      if (stage.plan() instanceof Plan.Project project) {
        if (!(project.outputs().get(column) instanceof Expression.ColumnRef source)) {
          return OptionalInt.empty();
        }
        column = source.index();
      }
    }
    return OptionalInt.of(scanPlan.columns().get(column));
  }

  /**
   * Runs the whole scan, starting morsels in the given order. Workers, at least one, are made on
   * the caller's thread.
   */
  void consume(Comparator<Morsel> order, Function<ScanThread, Consumer<Morsel>> newWorker) {
    long evenShare = scan.rowCount() / ((long) pool.threads() * MORSELS_PER_THREAD);
    List<Morsel> morsels = scan.morsels(Math.clamp(evenShare, MIN_MORSEL_ROWS, Segment.MAX_ROWS));
    morsels.sort(order);
    List<Consumer<Morsel>> workers = new ArrayList<>();
    while (workers.size() < Math.clamp(morsels.size(), 1, pool.threads())) {
      ScanThread thread = newThread();
      Consumer<Morsel> worker = newWorker.apply(thread);
      workers.add(morsel -> {
        thread.recorder().start();
        worker.accept(morsel);
      });
    }
    pool.consume(morsels, workers);
  }

  @Override
  @Nullable Batch produce() {
    if (stream == null) {
      stream =
          new ReadAhead(
              scan.morsels(MIN_MORSEL_ROWS),
              this::newThread,
              pool,
              plan.types(),
              context.memoryFor("a scan"));
    }
    return stream.next();
  }

  private ScanThread newThread() {
    return new ScanThread(scan, scanPlan.columns(), scanStats, stages, context);
  }

  @Override
  public OperatorProfile profile() {
    OperatorProfile profile = describe(scanPlan, scanStats, List.of());
    for (ScanThread.Stage stage : stages) {
      profile = describe(stage.plan(), stage.stats(), List.of(profile));
    }
    return profile;
  }

  @Override
  void release() {
    if (stream != null) {
      stream.close();
    }
    scan.close();
  }
}
