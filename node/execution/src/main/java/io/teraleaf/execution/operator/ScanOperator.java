package io.teraleaf.execution.operator;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanCursor;
import io.teraleaf.execution.scan.ScanPool;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A scan together with the filters and projections directly above it, run on the scan pool.
 *
 * <p>An aggregate or top-N gives it a worker for each thread. Any other reader pulls batches in
 * storage order, while only a few morsels are read ahead: a slow client holds no thread.
 */
final class ScanOperator extends Operator {
  private static final int MIN_MORSEL_ROWS = 16 * TableScan.CHUNK_ROWS;
  private static final int MORSELS_PER_THREAD = 8;

  /** A morsel's batches are joined if they hold fewer rows than this in all. */
  private static final int JOINED_ROWS = Batch.TARGET_ROWS;

  private record Stage(Plan.Unary plan, OperatorStats stats) {}

  private final Plan.Scan scanPlan;
  private final OperatorStats scanStats = new OperatorStats();
  private final List<Stage> stages = new ArrayList<>();
  private final ScanPool pool;
  private final TableScan scan;
  private final MemoryBudget memory;

  private final Deque<CompletableFuture<List<Batch>>> readAhead = new ArrayDeque<>();
  private final Queue<ScanThread> idleThreads = new ConcurrentLinkedQueue<>();
  private @Nullable Iterator<Morsel> unread;
  private Iterator<Batch> ready = Collections.emptyIterator();
  private int morselsRead;

  ScanOperator(Plan plan, TableSource tables, ScanPool pool, QueryContext context) {
    super(plan, context, List.of());
    Plan below = plan;
    for (; below instanceof Plan.Unary stage; below = stage.input()) {
      stages.addFirst(new Stage(stage, new OperatorStats()));
    }
    scanPlan = (Plan.Scan) below;
    this.pool = pool;
    memory = context.memoryFor("a scan");
    scan = new TableScan(scanPlan, tables, context, scanStats, pool.rowsScanned());
  }

  static boolean canRun(Plan plan) {
    return switch (plan) {
      case Plan.Filter filter -> canRun(filter.input());
      case Plan.Project project -> canRun(project.input());
      default -> plan instanceof Plan.Scan;
    };
  }

  /** The table's column that an output column repeats unchanged. */
  OptionalInt tableColumnOf(int output) {
    int column = output;
    for (Stage stage : stages.reversed()) {
      if (stage.plan instanceof Plan.Project project) {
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
      ScanThread thread = new ScanThread();
      Consumer<Morsel> worker = newWorker.apply(thread);
      workers.add(morsel -> {
        thread.recorder.start();
        worker.accept(morsel);
      });
    }
    pool.consume(morsels, workers);
  }

  @Override
  @Nullable Batch produce() {
    if (unread == null) {
      unread = scan.morsels(MIN_MORSEL_ROWS).iterator();
    }
    while (!ready.hasNext()) {
      // The window opens slowly, so that a small LIMIT reads little.
      while (unread.hasNext() && readAhead.size() < Math.min(morselsRead, 2 * pool.threads())) {
        readAhead.add(pool.submit(unread.next(), this::readAll));
      }
      if (!readAhead.isEmpty()) {
        ready = ScanPool.await(readAhead.removeFirst()).iterator();
      } else if (unread.hasNext()) {
        ready = ScanPool.read(unread.next(), this::readAll).iterator();
      } else {
        return null;
      }
      morselsRead++;
    }
    Batch batch = ready.next();
    memory.release(batch.sizeBytes());
    return batch;
  }

  private List<Batch> readAll(Morsel morsel) {
    ScanThread thread = Objects.requireNonNullElseGet(idleThreads.poll(), ScanThread::new);
    List<Batch> batches = new ArrayList<>();
    thread.recorder.start();
    thread.read(
        morsel,
        batch -> {
          memory.reserve(batch.sizeBytes());
          batches.add(batch);
        });
    idleThreads.add(thread);
    return batches.size() > 1 && batches.stream().mapToInt(Batch::size).sum() < JOINED_ROWS
        ? List.of(join(batches))
        : batches;
  }

  private Batch join(List<Batch> batches) {
    BatchBuilder builder = new BatchBuilder(plan.types(), 0);
    batches.forEach(builder::append);
    Batch joined = builder.build();
    memory.reserve(joined.sizeBytes());
    memory.release(batches.stream().mapToLong(Batch::sizeBytes).sum());
    return joined;
  }

  @Override
  public OperatorProfile profile() {
    OperatorProfile profile = describe(scanPlan, scanStats, List.of());
    for (Stage stage : stages) {
      profile = describe(stage.plan, stage.stats, List.of(profile));
    }
    return profile;
  }

  @Override
  void release() {
    // Morsels under way read the segments, so those stay open until the last has ended.
    readAhead.forEach(morsel -> morsel.exceptionally(_ -> List.of()).join());
    memory.close();
    scan.close();
  }

  /** What one thread needs to run the scan and its stages. */
  final class ScanThread {
    private final Recorder recorder = context.newRecorder();
    private final ScanCursor cursor = scan.newCursor(recorder);
    private final List<UnaryOperator<Batch>> mappers =
        stages.stream()
            .map(stage -> RowMapOperator.mapper(stage.plan, context, recorder, stage.stats))
            .toList();

    Recorder recorder() {
      return recorder;
    }

    ScanCursor cursor() {
      return cursor;
    }

    void skip(Morsel morsel) {
      recorder.count(scanStats, "segments_skipped", morsel.from() == 0 ? 1 : 0);
    }

    /** Gives the sink the morsel's batches, none of them empty. */
    void read(Morsel morsel, Consumer<Batch> sink) {
      if (!cursor.open(morsel, scanPlan.columns())) {
        return;
      }
      for (Chunk chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
        Batch batch = chunk.values(scanPlan.columns());
        cursor.lap(0);
        for (int stage = 0; stage < stages.size() && batch.size() > 0; stage++) {
          batch = mappers.get(stage).apply(batch);
          recorder.lap(stages.get(stage).stats, batch.size());
        }
        if (batch.size() > 0) {
          sink.accept(batch);
        }
      }
    }
  }
}
