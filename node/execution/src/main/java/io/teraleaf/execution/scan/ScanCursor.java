package io.teraleaf.execution.scan;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Cores;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.segment.CodedData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks the chunks of one morsel after another and filters them. For one thread. */
public final class ScanCursor {

  private static final int SPARSE_BATCH_ROWS = 1024;

  private final List<ScanCondition> conditions;
  private final ConditionTranslator[] translators;
  private final QueryContext context;
  private final Kernels kernels;
  private final Recorder recorder;
  private final OperatorStats stats;
  private final ScanPool pool;

  private final Chunk chunk;

  /** These cannot fail, so they go first and spare the others most rows. */
  private final List<FilterStep> codeSteps = new ArrayList<>();

  private final List<ValueStep> valueSteps = new ArrayList<>();
  private final List<Integer> testedColumns = new ArrayList<>();
  private List<Integer> outputColumns = List.of();
  private @Nullable Morsel morsel;
  private @Nullable LongStrings longStrings;

  private int[] sparseRows = {};
  private int position;
  private int end;

  /** {@code chunkRows} is enough for a chunk of any morsel that it will be given. */
  ScanCursor(
      List<ScanCondition> conditions,
      int chunkRows,
      ScanPool pool,
      QueryContext context,
      Recorder recorder,
      OperatorStats stats) {

    this.conditions = conditions;

    this.pool = pool;
    this.context = context;
    this.recorder = recorder;
    this.stats = stats;
    kernels = context.kernels();
    chunk = new Chunk(kernels, chunkRows);
    translators = new ConditionTranslator[conditions.size()];
    for (int i = 0; i < translators.length; i++) {
      translators[i] =
          new ConditionTranslator(conditions.get(i), context, recorder, stats, chunkRows);
    }
  }

  /** Starts on a morsel, of which these columns will be read. False if no row of it can pass. */
  public boolean open(Morsel next, List<Integer> columns) {
    context.checkCancelled();
    morsel = next;
    position = next.from();
    end = position + next.rows();
    outputColumns = columns;
    codeSteps.clear();
    valueSteps.clear();
    testedColumns.clear();
    longStrings = null;

    pool.counts().countRead(next);
    boolean possible = translate(next);
    if (!possible) {
      position = end;
    }
    if (context.options().profile()) {
      ScanProfile.opened(next, recorder, stats);
      if (possible) {
        ScanProfile.ways(next, columns, codeSteps, valueSteps, recorder, stats);
      }
    }
    return possible;
  }

  /** Passes over a morsel whose segment's bounds show that none of its rows is wanted. */
  public void skip(Morsel unwanted) {
    int segments = unwanted.from() == 0 ? 1 : 0;
    pool.counts().countSkipped(segments);
    recorder.count(stats, "segments_skipped", segments);
  }

  private boolean translate(Morsel next) {
    int place = 0;
    for (ScanCondition condition : next.conditions()) {
      // A morsel's conditions are some of the scan's, in the same order.
      while (!conditions.get(place).equals(condition)) {
        place++;
      }
      FilterStep step =
          next instanceof Morsel.Stored stored
              ? translators[place].onSegment(stored.segment())
              : translators[place].onValues();
      if (step instanceof ValueStep onValues) {
        valueSteps.add(onValues);
        for (Integer column : condition.columns()) {
          if (!testedColumns.contains(column)) {
            testedColumns.add(column);
          }
        }
      } else if (step == null || !add(step)) {
        return false;
      }
    }
    return true;
  }

  /** Joins ranges of one column, as BETWEEN gives. False if nothing lies in both. */
  private boolean add(FilterStep step) {
    if (step instanceof FilterStep.CodeRange(CodedData column, int low, int high)) {
      if (low == 0 && high == column.book().codeLimit() - 1) {
        return true;
      }
      for (int i = 0; i < codeSteps.size(); i++) {
        if (codeSteps.get(i) instanceof FilterStep.CodeRange other
            && other.column().equals(column)) {
          FilterStep.CodeRange both =
              new FilterStep.CodeRange(
                  column, Math.max(low, other.low()), Math.min(high, other.high()));
          codeSteps.set(i, both);
          return both.low() <= both.high();
        }
      }
    }
    return codeSteps.add(step);
  }

  private List<Integer> decodedColumns() {
    List<Integer> decoded = new ArrayList<>(outputColumns);
    decoded.addAll(testedColumns);
    return decoded;
  }

  /** The next chunk with a selected row, which is valid until the next call; null at the end. */
  public @Nullable Chunk next() {
    while (position < end) {
      Cores.giveWay();
      context.checkCancelled();
      switch (requireNonNull(morsel)) {
        case Morsel.InSegment stored -> advance(stored);
        case Morsel.Buffered buffered -> advance(buffered);
      }
      for (int step = 0; step < valueSteps.size(); step++) {
        apply(valueSteps.get(step));
      }
      if (chunk.selected() > 0) {
        lap(chunk.selected());
        return chunk;
      }
    }
    lap(0);
    return null;
  }

  /**
   * The next rows that pass, in the columns for which the morsel was opened; null at the end.
   * Chunks that keep few rows are decoded together, so that no small batches burden the operators
   * above.
   *
   * @param narrowing may deselect more rows of each chunk
   */
  public @Nullable Batch nextValues(Consumer<Chunk> narrowing) {
    Chunk passed = next(narrowing);
    if (passed == null) {
      return null;
    }
    if (position == end
        || !passed.isSparse()
        || !(morsel instanceof Morsel.Stored stored)
        || longStrings == null
        || !longStrings.isEmpty()) {
      return passed.values(outputColumns);
    }
    if (sparseRows.length == 0) {
      sparseRows = new int[SPARSE_BATCH_ROWS + TableScan.CHUNK_ROWS];
    }
    int count = 0;
    for (; passed != null; passed = count < SPARSE_BATCH_ROWS ? next(narrowing) : null) {
      passed.appendRows(sparseRows, count);
      count += passed.selected();
    }
    List<ColumnVector> columns = new ArrayList<>(outputColumns.size());
    for (int column : outputColumns) {
      columns.add(Chunk.seek(stored, column, sparseRows, count));
    }
    return new Batch(columns, count);
  }

  private @Nullable Chunk next(Consumer<Chunk> narrowing) {
    for (Chunk passed = next(); passed != null; passed = next()) {
      narrowing.accept(passed);
      if (passed.selected() > 0) {
        return passed;
      }
    }
    return null;
  }

  private void apply(FilterStep step) {
    if (chunk.selected() > 0) {
      step.apply(chunk, kernels);
      chunk.recount();
    }
  }

  /** Moves past a chunk, or past as much of it as may be decoded at once, and selects only that. */
  private void advance(Morsel.InSegment stored) {
    int first = position;
    int from = first - first % TableScan.CHUNK_ROWS;
    chunk.moveTo(stored, from, Math.min(TableScan.CHUNK_ROWS, end - from));
    for (int step = 0; step < codeSteps.size(); step++) {
      apply(codeSteps.get(step));
    }
    position = from + chunk.rows();
    if (chunk.selected() == 0 || chunk.rows() == 1) {
      return;
    }
    // Found late, so that a column is not touched in a segment where no row passes.
    if (longStrings == null) {
      longStrings = new LongStrings(stored, decodedColumns(), kernels);
    }
    position = first + longStrings.rowsThatFit(first, position - first);
    if (position - first < chunk.rows()) {
      chunk.narrow(first, position);
    }
  }

  private void advance(Morsel.Buffered buffered) {
    int slots = Math.min(TableScan.CHUNK_ROWS, end - position);
    chunk.moveTo(new BufferedRange(buffered, position, slots, testedColumns, outputColumns));
    position += slots;
  }

  /** Consumes a morsel that has just been opened, and gives the number of rows that pass. */
  public int count(Morsel.Stored stored) {
    int count = 0;
    if (isUnfiltered()) {
      count = stored.visibleCount();
      lap(count);
    } else if (valueSteps.isEmpty()
        && codeSteps.size() == 1
        && codeSteps.getFirst() instanceof FilterStep.CodeRange(CodedData column, int low, int high)
        && !column.hasRuns()
        && MorselCounts.canCount(stored, column)) {
      count = counter(stored).inRange(stored, column, low, high);
      lap(count);
    } else {
      for (Chunk passed = next(); passed != null; passed = next()) {
        count += passed.selected();
      }
    }
    position = end;
    return count;
  }

  /**
   * Counts the rows of a morsel by a column's codes, if that can be done without cutting it into
   * chunks.
   *
   * @param counts is added to, and has a length of {@code 2^width}
   * @param scratch has room for a chunk
   */
  public boolean countByCode(Morsel.Stored stored, CodedData key, int[] counts, int[] scratch) {
    if (!isUnfiltered() || !MorselCounts.canCount(stored, key)) {
      return false;
    }
    lap(context.options().profile() ? stored.visibleCount() : 0);
    counter(stored).byCode(stored, key, counts, scratch);
    return true;
  }

  private MorselCounts counter(Morsel.Stored stored) {
    if (stored.source().deleted() != null) {
      recorder.kernel(stats, "subtract-deleted");
    }
    return new MorselCounts(pool.deletedCodes(), kernels);
  }

  private boolean isUnfiltered() {
    return codeSteps.isEmpty() && valueSteps.isEmpty();
  }

  /** Books the time since the last lap, and rows that passed, to the scan. */
  public void lap(int rowsPassed) {
    recorder.lap(stats, rowsPassed);
  }
}
