package io.teraleaf.execution.operator;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.aggregate.FooterAnswers;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.pruning.WantedEnds;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.execution.scan.JoinFilter;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanPool;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.segment.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scan together with the filters and projections directly above it, run on the scan pool.
 *
 * <p>An aggregate or top-N gives it a worker for each thread. Any other reader pulls batches in
 * storage order. A small scan, and the start of a large one that is pulled, stay on the reader's
 * thread, so a query by key or with a small LIMIT wakes no other.
 */
final class ScanOperator extends Operator {
  private static final int MIN_MORSEL_ROWS = 16 * TableScan.CHUNK_ROWS;
  private static final int MORSELS_PER_THREAD = 8;

  private final Plan.Scan scanPlan;
  private final OperatorStats scanStats = new OperatorStats();
  private final List<ScanThread.Stage> stages = new ArrayList<>();
  private final TableScan scan;
  private @Nullable Iterator<Morsel> unread;
  private @Nullable ScanThread ownThread;
  private @Nullable Morsel ownMorsel;
  private int ownCost;
  private @Nullable ReadAhead stream;

  ScanOperator(Plan plan, TableSource tables, ScanPool pool, QueryContext context) {
    super(plan, context, List.of());
    Plan below = plan;
    for (; below instanceof Plan.Unary stage; below = stage.input()) {
      stages.addFirst(new ScanThread.Stage(stage, new OperatorStats()));
    }
    scanPlan = (Plan.Scan) below;
    scan = new TableScan(scanPlan, tables, pool, context, scanStats);
  }

  static boolean canRun(Plan plan) {
    return switch (plan) {
      case Plan.Filter filter -> canRun(filter.input());
      case Plan.Project project -> canRun(project.input());
      default -> plan instanceof Plan.Scan;
    };
  }

  @Override
  void filterBy(KeyFilter filter) {
    filter.tell(
        stored -> scan.add(new JoinFilter(stored.keys(), stored.values(), context)),
        this::overTable);
  }

  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    consume(
        (_, _) -> 0,
        thread -> {
          Consumer<Batch> sink = newSink.apply(thread.recorder());
          return morsel -> thread.read(morsel, sink);
        });
  }

  /** About how many rows the table has on this leaf. The scan is not started. */
  long tableRows() {
    return scan.tableRows();
  }

  /** The table's column that an output column repeats unchanged. */
  OptionalInt tableColumnOf(int output) {
    return overTable(new ColumnRef(output, plan.types().get(output))) instanceof ColumnRef column
            && column.index() != RowIds.COLUMN
        ? OptionalInt.of(column.index())
        : OptionalInt.empty();
  }

  private Expression overTable(Expression overOutput) {
    Expression expression = overOutput;
    for (ScanThread.Stage stage : stages.reversed()) {
      if (stage.plan() instanceof Plan.Project project) {
        expression = expression.mapColumns(column -> project.outputs().get(column.index()));
      }
    }
    return expression.mapColumns(
        column -> new ColumnRef(scanPlan.columns().get(column.index()), column.type()));
  }

  /**
   * Says that only the first rows in an order will be used. Further keys may decide ties even after
   * a unique one, since a snapshot from before that key was made can have duplicates.
   */
  void wantFirst(List<SortColumn> keys, long count) {
    SortColumn key = keys.getFirst();
    OptionalInt column = tableColumnOf(key.column());
    if (column.isEmpty()
        || count > WantedEnds.MAX_ROWS
        || stages.stream().anyMatch(stage -> stage.plan() instanceof Plan.Filter)
        || keys.size() > 1) {
      return;
    }
    Seek.Ends ends =
        key.descending() ? new Seek.Ends(0, (int) count) : new Seek.Ends((int) count, 0);
    scan.want(new WantedEnds(column.getAsInt(), ends, true));
  }

  /** Leaves out of a later {@link #consume} the segments that these answer. */
  boolean answerWith(FooterAnswers answers) {
    answers.wantedEnds().ifPresent(scan::want);
    return scan.answerFromMetadata(answers::comparePromise, answers::answer);
  }

  /**
   * Runs the whole scan, starting morsels in the given order. Workers, at least one, are made on
   * the caller's thread.
   */
  void consume(Comparator<Morsel> order, Function<ScanThread, Consumer<Morsel>> newWorker) {
    recorder.start();
    long cost = scan.cost();
    recorder.lap(scanStats, 0);
    long evenShare = cost / ((long) context.workers().threads() * MORSELS_PER_THREAD);
    List<Morsel> morsels = scan.morsels(Math.clamp(evenShare, MIN_MORSEL_ROWS, Segment.MAX_ROWS));
    morsels.sort(order);
    List<Consumer<Morsel>> workers = new ArrayList<>();
    boolean small = cost <= MIN_MORSEL_ROWS;
    int wanted = small ? 1 : Math.min(morsels.size(), context.workers().scanners(context.memory()));
    while (workers.size() < wanted) {
      ScanThread thread = newThread();
      Consumer<Morsel> worker = newWorker.apply(thread);
      workers.add(morsel -> {
        thread.recorder().start();
        worker.accept(morsel);
        thread.recorder().leavePartition();
      });
    }
    if (small) {
      morsels.forEach(morsel -> ScanPool.give(morsel, workers.getFirst()));
    } else {
      ScanPool.consume(context.workers(), morsels, workers);
    }
  }

  @Override
  @Nullable Batch produce() {
    if (unread == null) {
      unread = scan.morsels(MIN_MORSEL_ROWS).iterator();
      recorder.lap(scanStats, 0);
    }
    while (stream == null) {
      Batch batch =
          ownMorsel == null ? null : ScanPool.read(ownMorsel, _ -> ownThread().nextPiece());
      if (batch != null || !unread.hasNext()) {
        return batch;
      }
      if (ownCost < MIN_MORSEL_ROWS) {
        ownMorsel = unread.next();
        ownCost += ownMorsel.rows() * ownMorsel.rowCost();
        ScanPool.give(ownMorsel, ownThread()::open);
      } else {
        stream =
            new ReadAhead(
                unread,
                this::newThread,
                context.workers(),
                plan.types(),
                context.memoryFor("a scan", scanStats));
      }
    }
    return stream.next();
  }

  private ScanThread ownThread() {
    if (ownThread == null) {
      ownThread = newThread();
    }
    ownThread.recorder().start();
    return ownThread;
  }

  private ScanThread newThread() {
    return new ScanThread(scan, scanPlan.columns(), stages, context);
  }

  @Override
  public OperatorProfile profile() {
    OperatorProfile profile = scan.withFilters(describe(scanPlan, scanStats, List.of()));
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
