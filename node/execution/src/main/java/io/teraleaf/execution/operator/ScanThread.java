package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanCursor;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one thread at a time needs to run a scan and the filters and projections above it. */
final class ScanThread {
  private static final long MAX_PIECE_BYTES = 4 << 20;

  record Stage(Plan.Unary plan, OperatorStats stats) {}

  private final List<Integer> columns;

  private final List<Stage> stages;
  private final Recorder recorder;
  private final ScanCursor cursor;
  private final List<UnaryOperator<Batch>> mappers = new ArrayList<>();
  private Iterator<Batch> pieces = Collections.emptyIterator();
  private Consumer<Chunk> narrowing = _ -> {};

  ScanThread(TableScan scan, List<Integer> columns, List<Stage> stages, QueryContext context) {

    this.columns = columns;

    this.stages = stages;
    recorder = context.newRecorder();
    cursor = scan.newCursor(recorder);
    for (Stage stage : stages) {
      mappers.add(RowMapOperator.mapper(stage.plan, context, recorder, stage.stats));
    }
  }

  Recorder recorder() {
    return recorder;
  }

  ScanCursor cursor() {
    return cursor;
  }

  /** Lets the reader deselect rows that it has no use for, before their columns are decoded. */
  void narrowBy(Consumer<Chunk> step) {
    narrowing = step;
  }

  void open(Morsel morsel) {
    cursor.open(morsel, columns);
  }

  /** The open morsel's next batch, which is not empty; null at its end. */
  @Nullable Batch next() {
    for (Batch batch = cursor.nextValues(narrowing);
        batch != null;
        batch = cursor.nextValues(narrowing)) {
      cursor.lap(0);
      for (int stage = 0; stage < stages.size() && batch.size() > 0; stage++) {
        batch = mappers.get(stage).apply(batch);
        recorder.lap(stages.get(stage).stats, batch.size());
      }
      if (batch.size() > 0) {
        return batch;
      }
    }
    return null;
  }

  /** As {@link #next}, for a reader that copies the rows: a long constant is small only here. */
  @Nullable Batch nextPiece() {
    if (!pieces.hasNext()) {
      Batch batch = next();
      if (batch == null) {
        return null;
      }
      pieces = batch.split(MAX_PIECE_BYTES).iterator();
    }
    return pieces.next();
  }

  void read(Morsel morsel, Consumer<Batch> sink) {
    open(morsel);
    for (Batch batch = next(); batch != null; batch = next()) {
      sink.accept(batch);
    }
  }
}
