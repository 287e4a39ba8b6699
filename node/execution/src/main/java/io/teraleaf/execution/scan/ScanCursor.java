package io.teraleaf.execution.scan;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.segment.CodedData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks the chunks of one morsel after another and filters them. For one thread. */
public final class ScanCursor {
  private final Map<ScanCondition, ConditionTranslator> translators = new LinkedHashMap<>();
  private final QueryContext context;
  private final Kernels kernels;
  private final Recorder recorder;
  private final OperatorStats stats;
  private final LongAdder rowsScanned;
  private final Chunk chunk;
  private final List<FilterStep> steps = new ArrayList<>();
  private Morsel morsel = new Morsel.Buffered(Batch.ONE_EMPTY_ROW, 0, 0);
  private List<Integer> outputColumns = List.of();
  private @Nullable LongStrings longStrings;
  private int position;
  private int end;

  ScanCursor(
      List<ScanCondition> conditions,
      QueryContext context,
      Recorder recorder,
      OperatorStats stats,
      LongAdder rowsScanned) {
    this.context = context;
    this.recorder = recorder;
    this.stats = stats;
    this.rowsScanned = rowsScanned;
    kernels = context.kernels();
    chunk = new Chunk(kernels);
    conditions.forEach(condition ->
        translators.put(condition, new ConditionTranslator(condition, context, recorder, stats)));
  }

  /** Starts on a morsel, of which these columns will be read. False if no row of it can pass. */
  public boolean open(Morsel next, List<Integer> columns) {
    context.checkCancelled();
    morsel = next;
    position = next.from();
    end = position + next.rows();
    steps.clear();
    outputColumns = columns;
    longStrings = null;
    rowsScanned.add(next.rows());
    if (!(next instanceof Morsel.Stored stored)) {
      recorder.count(stats, "rows_buffered", next.rows());
      translators.values().forEach(translator -> steps.add(translator.onValues()));
      return true;
    }
    recorder.count(stats, "segments_scanned", next.from() == 0 ? 1 : 0);
    for (ScanCondition condition : stored.conditions()) {
      FilterStep step = requireNonNull(translators.get(condition)).onSegment(stored.segment());
      if (step == null || !add(step)) {
        position = end;
        return false;
      }
    }
    // Steps on codes cannot fail, so they may go first and spare the others most rows.
    steps.sort(Comparator.comparing(FilterStep.Evaluated.class::isInstance));
    if (context.options().profile()) {
      describe(stored, columns);
    }
    return true;
  }

  /** Joins ranges of one column, as BETWEEN gives. False if nothing lies in both. */
  private boolean add(FilterStep step) {
    for (int i = 0; i < steps.size(); i++) {
      if (step instanceof FilterStep.CodeRange(CodedData column, int low, int high)
          && steps.get(i) instanceof FilterStep.CodeRange other
          && other.column().equals(column)) {
        FilterStep.CodeRange both =
            new FilterStep.CodeRange(
                column, Math.max(low, other.low()), Math.min(high, other.high()));
        steps.set(i, both);
        return both.low() <= both.high();
      }
    }
    return steps.add(step);
  }

  private void describe(Morsel.Stored stored, List<Integer> columns) {
    Stream.concat(
            columns.stream(),
            stored.conditions().stream()
                .flatMap(condition -> condition.expression.columns().stream()))
        .forEach(column ->
            recorder.label(
                stats, "encodings", stored.segment().column(column).data().encoding().label()));
    if (!columns.isEmpty()) {
      recorder.twinKernel(stats, "unpack");
    }
    for (FilterStep step : steps) {
      switch (step) {
        case FilterStep.CodeRange range when range.column().hasRuns() ->
            recorder.kernel(stats, "filter-runs");
        case FilterStep.CodeSet set when set.column().hasRuns() ->
            recorder.kernel(stats, "filter-runs");
        case FilterStep.CodeRange _ -> recorder.twinKernel(stats, "filter-code-range");
        case FilterStep.CodeSet _ -> recorder.twinKernel(stats, "filter-code-set");
        case FilterStep.ValueRange _ -> recorder.twinKernel(stats, "filter-value-range");
        case FilterStep.Evaluated _ -> recorder.kernel(stats, "filter-expression");
      }
    }
  }

  /** Whether every row of the morsel passes. */
  public boolean isUnfiltered() {
    return steps.isEmpty();
  }

  /** The next chunk with a selected row, which is valid until the next call; null at the end. */
  public @Nullable Chunk next() {
    while (position < end) {
      context.checkCancelled();
      int from = position - position % TableScan.CHUNK_ROWS;
      chunk.moveTo(morsel, from, Math.min(TableScan.CHUNK_ROWS, end - from));
      int step = 0;
      for (; step < steps.size() && !(steps.get(step) instanceof FilterStep.Evaluated); step++) {
        apply(steps.get(step));
      }
      advance();
      for (; step < steps.size(); step++) {
        apply(steps.get(step));
      }
      if (chunk.selected() > 0) {
        lap(chunk.selected());
        return chunk;
      }
    }
    lap(0);
    return null;
  }

  private void apply(FilterStep step) {
    if (chunk.selected() > 0) {
      step.apply(chunk, kernels);
      chunk.recount();
    }
  }

  /** Moves past the chunk, or past as much of it as may be decoded at once, and keeps only that. */
  private void advance() {
    int first = position;
    int left = chunk.from() + chunk.rows() - first;
    int taken = chunk.selected() == 0 ? left : longStrings().rowsThatFit(first, left);
    position += taken;
    if (taken < chunk.rows() && chunk.selected() > 0) {
      chunk.narrow(first, position);
    }
  }

  /** Found late, so that a column is not touched in a segment where no row passes. */
  private LongStrings longStrings() {
    if (longStrings == null) {
      List<Integer> decoded = new ArrayList<>(outputColumns);
      for (FilterStep step : steps) {
        if (step instanceof FilterStep.Evaluated evaluated) {
          decoded.addAll(evaluated.columns());
        }
      }
      longStrings = new LongStrings(morsel, decoded, kernels);
    }
    return longStrings;
  }

  /** Consumes the morsel and gives the number of rows that pass. */
  public int count() {
    int count = 0;
    if (steps.isEmpty()) {
      count = morsel.rows();
      lap(count);
    } else if (steps.size() == 1
        && steps.getFirst() instanceof FilterStep.CodeRange(CodedData column, int low, int high)
        && !column.hasRuns()) {
      count = kernels.countRange(column.codes(), morsel.from(), morsel.rows(), low, high);
      lap(count);
    } else {
      for (Chunk passed = next(); passed != null; passed = next()) {
        count += passed.selected();
      }
    }
    position = end;
    return count;
  }

  /** Books the time since the last lap, and rows that passed, to the scan. */
  public void lap(int rowsPassed) {
    recorder.lap(stats, rowsPassed);
  }

  /** Books a segment that was answered from its footer, without being opened. */
  public void answeredFromMetadata(Morsel.Stored stored) {
    recorder.count(stats, "segments_from_metadata", stored.from() == 0 ? 1 : 0);
    lap(stored.rows());
  }
}
