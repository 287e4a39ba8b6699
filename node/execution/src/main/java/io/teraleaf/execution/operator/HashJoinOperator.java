package io.teraleaf.execution.operator;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.join.BuildSide;
import io.teraleaf.execution.join.JoinShape;
import io.teraleaf.execution.join.JoinTable;
import io.teraleaf.execution.join.Prober;
import io.teraleaf.execution.join.SpilledJoin;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one input into a table, tells the other which keys are wanted, and probes with its rows.
 * The plan says which is built, until that side proves to be much the larger.
 */
final class HashJoinOperator extends Operator {
  /** A build side of this many rows is cheap enough, whatever the size of the other. */
  private static final int SMALL_ROWS = 4 * Batch.TARGET_ROWS;

  /** Stops the reading of a build side that is more than twice as large as the other can be. */
  private static final class WrongSide extends RuntimeException {
    WrongSide() {
      super(null, null, false, false);
    }
  }

  private record Reader(Recorder recorder, Consumer<Batch> sink) {}

  private final JoinShape planned;
  private final JoinSide first;
  private final JoinSide second;
  private JoinSide probe;
  private @Nullable BuildSide build;
  private @Nullable JoinTable table;
  private @Nullable BatchStream results;

  HashJoinOperator(Plan.HashJoin plan, Operators operators, QueryContext context) {
    super(plan, context, List.of());
    planned = JoinShape.of(plan);
    first = new JoinSide(planned.plan().probe(), operators);
    second = new JoinSide(planned.plan().build(), operators);
    probe = first;
  }

  @Override
  void filterBy(KeyFilter filter) {
    filter.tell(first::filterBy, key -> overSide(key, true));
    filter.tell(second::filterBy, key -> overSide(key, false));
  }

  /**
   * The key as one side has it, itself or through an equality; null if that side's rows are needed
   * whatever it is. Only keys that NULLs never pad count.
   */
  private @Nullable Expression overSide(Expression key, boolean probeSide) {
    Plan.HashJoin join = planned.plan();
    int probeWidth = planned.probeTypes().size();
    int column = join.columns().get(key.inputColumns().getFirst());
    boolean ofProbe = column < probeWidth;
    int own = ofProbe ? column : column - probeWidth;
    if (ofProbe
        ? join.keepsUnmatchedBuild()
        : join.keepsUnmatchedProbe() || own == planned.buildTypes().size()) {
      return null;
    }
    if (ofProbe == probeSide) {
      return Plans.renumbered(key, _ -> own);
    }
    int place = (ofProbe ? planned.probeKeys() : planned.buildKeys()).indexOf(own);
    if (place < 0 || place >= planned.plainKeys() || !(key instanceof ColumnRef)) {
      return null;
    }
    return probeSide ? join.keys().get(place).probe() : join.keys().get(place).build();
  }

  /** Leaves either a table to probe, or the results. */
  private void prepare() {
    JoinShape shape = planned;
    BuildSide collected;
    try {
      collected = collect(shape, second, first);
    } catch (WrongSide _) {
      requireNonNull(build).close();
      second.startAgain();
      shape = planned.flipped();
      probe = second;
      collected = collect(shape, first, null);
    }
    recorder.label(stats, "build_side", probe == first ? "second" : "first");
    SpilledJoin spilled = collected.spilled();
    if (spilled != null) {
      recorder.kernel(stats, "join-in-partitions");
      readAll(probe, spilled::newProbeSink);
      results = spilled.results(recorder, stats);
      return;
    }
    Batch rows = collected.takeRows();
    table = new JoinTable(shape, rows, collected.memory(), context);
    recorder.kernel(stats, table.kernel());
    if (!shape.plan().keepsUnmatchedProbe()) {
      narrowProbe(shape, rows);
      if (rows.size() == 0) {
        results = BatchStream.of(List.of());
      }
    }
  }

  /** Gives up, if there is an {@code other} side, on finding that one to be much smaller. */
  private BuildSide collect(JoinShape shape, JoinSide side, @Nullable JoinSide other) {
    BuildSide collected = new BuildSide(shape, context, stats);
    build = collected;
    AtomicLong rows = new AtomicLong();
    AtomicLong otherRows = new AtomicLong(Long.MAX_VALUE);
    readAll(
        side,
        () ->
            collected
                .newSink()
                .andThen(batch -> {
                  long total = rows.addAndGet(batch.size());
                  // Only the thread that passes the mark asks, so a small join never does.
                  boolean passesMark = total > SMALL_ROWS && total - batch.size() <= SMALL_ROWS;
                  if (passesMark && other != null && side.canStartAgain()) {
                    otherRows.set(other.mostRows());
                  }
                  if (total / 2 > otherRows.get()) {
                    throw new WrongSide();
                  }
                }));
    recorder.count(stats, "build_rows", rows.get());
    return collected;
  }

  private void readAll(JoinSide side, Supplier<Consumer<Batch>> newSink) {
    runUntimed(() ->
        side.operator()
            .drain(threadRecorder -> newSink.get().andThen(_ -> threadRecorder.lap(stats, 0))));
    side.operator().close();
  }

  private void narrowProbe(JoinShape shape, Batch rows) {
    List<Expression> keys = new ArrayList<>();
    List<ColumnVector> values = new ArrayList<>();
    for (int place = 0; place < shape.plainKeys(); place++) {
      Plan.JoinKey key = shape.plan().keys().get(place);
      if (!key.nullSafe()) {
        keys.add(key.probe());
        values.add(rows.column(shape.buildKeys().get(place)));
      }
    }
    new KeyFilter(keys, new Batch(values, rows.size())).tell(probe::filterBy, key -> key);
  }

  @Override
  @Nullable Batch produce() {
    if (build == null) {
      prepare();
    }
    if (results == null) {
      JoinTable built = requireNonNull(table);
      results =
          built.join(() -> pull(probe.operator()), new Prober(built, context, recorder, stats));
    }
    return results.next();
  }

  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    recorder.start();
    prepare();
    JoinTable built = table;
    boolean parallel = results == null && built != null && !built.isSlowToProbe();
    recorder.lap(stats, 0);
    if (!parallel) {
      super.drain(newSink);
      return;
    }
    List<Reader> readers = new ArrayList<>();
    probe
        .operator()
        .drain(threadRecorder -> {
          readers.add(new Reader(threadRecorder, newSink.apply(threadRecorder)));
          return probing(requireNonNull(built), readers.getLast());
        });
    probe.operator().close();
    drainRemainder(requireNonNull(built).remainder(), readers);
    close();
  }

  private Consumer<Batch> probing(JoinTable built, Reader reader) {
    Prober prober = new Prober(built, context, reader.recorder, stats);
    return batch -> {
      prober.start(batch);
      for (Batch joined = prober.next(); joined != null; joined = prober.next()) {
        give(joined, reader);
      }
      reader.recorder.lap(stats, 0);
    };
  }

  private void drainRemainder(List<Supplier<List<Batch>>> pieces, List<Reader> readers) {
    List<IntConsumer> workers = new ArrayList<>(readers.size());
    for (Reader reader : readers) {
      workers.add(piece -> {
        context.checkCancelled();
        reader.recorder.start();
        pieces.get(piece).get().forEach(batch -> give(batch, reader));
      });
    }
    if (pieces.size() <= 1 || workers.size() == 1) {
      IntStream.range(0, pieces.size()).forEach(workers.getFirst());
    } else {
      context.workers().share(pieces.size(), workers);
    }
  }

  private void give(Batch joined, Reader reader) {
    reader.recorder.lap(stats, joined.size());
    reader.sink.accept(joined);
  }

  @Override
  List<OperatorProfile> inputProfiles() {
    return List.of(first.operator().profile(), second.operator().profile());
  }

  @Override
  void release() {
    first.operator().close();
    second.operator().close();
    if (build != null) {
      build.close();
    }
    table = null;
    results = null;
  }
}
