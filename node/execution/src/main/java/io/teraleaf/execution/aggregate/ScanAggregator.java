package io.teraleaf.execution.aggregate;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.execution.scan.ColumnExpressions;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanCursor;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates morsels straight from a scan, for one thread. For each it takes the first way that
 * applies:
 *
 * <ol>
 *   <li>Slots indexed by the keys' codes, if there are few enough combinations. Each call is then
 *       tallied on its argument's codes or {@linkplain Terms term} if it can be, and otherwise fed
 *       decoded values.
 *   <li>Hashing of decoded keys, which is also the way for rows in memory or picked by a seek.
 * </ol>
 */
final class ScanAggregator {
  private static final int MAX_SLOTS = 1 << 18;
  private static final int MAX_STRIPED_SLOTS = 16;

  /** Up to this many slots are worth their clearing even for a morsel of fewer rows. */
  private static final int CHEAP_SLOTS = 4096;

  /** About what a slot and its group take, of which a morsel may add all at once. */
  private static final int SLOT_BYTES = 128;

  /** Expressions over the table's columns, prepared for this thread. */
  private record Input(List<Integer> columns, Projection projection, RowShape shape) {}

  /** {@code column} is the argument if that is one bare column. */
  private record Call(int index, AggregateCall.Kind kind, boolean bare, @Nullable Integer column) {}

  /** Made late, since a few rows are hashed in less time than these take to allocate. */
  private record Scratch(ChunkSlots slots, int[] codes, int[] groups) {}

  private final Plan.Aggregate plan;
  private final ThreadGroups thread;
  private final ScanCursor cursor;
  private final QueryContext context;
  private final Kernels kernels;
  private final Recorder recorder;
  private final OperatorStats stats;
  private final List<Call> calls = new ArrayList<>();
  private final List<Integer> scanned;
  private final Map<Set<Integer>, Input> argumentsByTalliedCalls = new HashMap<>();
  private @Nullable Input keys;
  private @Nullable Input keysAndArguments;
  private @Nullable Scratch scratch;
  private @Nullable CodeSpace space;
  private @Nullable Terms terms;

  /** While all calls count rows, the slots keep their counts from one morsel to the next. */
  private int heldRows;

  /** The plan's input is the cursor's scan, and none of its calls is DISTINCT. */
  ScanAggregator(
      Plan.Aggregate plan,
      ThreadGroups thread,
      ScanCursor cursor,
      QueryContext context,
      Recorder recorder,
      OperatorStats stats) {
    this.plan = plan;
    this.thread = thread;
    this.cursor = cursor;
    this.context = context;
    this.recorder = recorder;
    this.stats = stats;
    kernels = context.kernels();
    scanned = ((Plan.Scan) plan.input()).columns();
    for (AggregateCall call : plan.calls()) {
      List<Expression> arguments = call.arguments();
      Integer column =
          arguments.size() == 1
                  && arguments.getFirst() instanceof ColumnRef bare
                  && scanned.get(bare.index()) != RowIds.COLUMN
              ? scanned.get(bare.index())
              : null;
      calls.add(new Call(calls.size(), call.kind(), column != null || arguments.isEmpty(), column));
    }
  }

  /** All that is decoded is evaluated together, so that columns and common parts come once. */
  private Input prepare(List<Expression> leading, IntPredicate chosenCalls) {
    List<Expression> expressions = new ArrayList<>(leading);
    RowShape shape = RowShape.ofArguments(plan.calls(), chosenCalls, expressions);
    ColumnExpressions compact = ColumnExpressions.of(expressions);
    List<Integer> columns = new ArrayList<>(compact.columns());
    columns.replaceAll(scanned::get);
    return new Input(
        columns, new Projection(compact.expressions(), context, recorder, stats), shape);
  }

  void add(Morsel morsel) {
    if (cursor.open(morsel, scanned)
        && !(morsel instanceof Morsel.Stored stored && addByCodes(stored))) {
      recorder.kernel(stats, "hash-aggregate");
      if (keysAndArguments == null) {
        keysAndArguments = prepare(plan.keys(), _ -> true);
      }
      for (Chunk chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
        thread.add(evaluate(keysAndArguments, chunk), keysAndArguments.shape);
        recorder.lap(stats, 0);
      }
    }
  }

  private Scratch scratch() {
    if (scratch == null) {
      scratch =
          new Scratch(
              new ChunkSlots(kernels),
              new int[TableScan.CHUNK_ROWS],
              new int[TableScan.CHUNK_ROWS]);
    }
    return scratch;
  }

  private boolean addByCodes(Morsel.Stored morsel) {
    Segment segment = morsel.segment();
    keys = keys == null ? prepare(plan.keys(), _ -> false) : keys;
    List<CodedData> keyData = new ArrayList<>();
    for (int column : keys.columns) {
      if (column == RowIds.COLUMN || !(segment.column(column).data() instanceof CodedData coded)) {
        return false;
      }
      keyData.add(coded);
    }
    List<CodeBook> books = keyData.stream().map(CodedData::book).toList();
    long affordable =
        context.memory().effectiveLimitBytes() / (2L * SLOT_BYTES * context.workers().threads());
    if (!plan.keys().stream().allMatch(Expression::isDeterministic)
        || CodeSpace.slotCount(books)
            > Math.clamp(Math.min(morsel.rows(), affordable), CHEAP_SLOTS, MAX_SLOTS)) {
      return false;
    }
    boolean isNewSpace = false;
    if (space == null || !space.books().equals(books)) {
      mergeHeldCounts();
      space = new CodeSpace(books, stripesFor(books), keys.projection, thread);
      isNewSpace = true;
    }
    int[] rowCounts = space.rowCounts();
    Map<Integer, CodeTally> tallies = new LinkedHashMap<>();
    if (terms != null) {
      terms.clear();
    }
    for (Call call : calls) {
      CodeTally tally = tally(call, morsel, rowCounts.length);
      if (tally != null) {
        tallies.put(call.index, tally);
      }
    }
    boolean onlyCounts =
        tallies.size() == calls.size()
            && tallies.values().stream().allMatch(CodeTally.Rows.class::isInstance);
    if (!onlyCounts || heldRows > Integer.MAX_VALUE - morsel.rows()) {
      mergeHeldCounts();
    }
    if (!onlyCounts || !countWholeMorsel(morsel, keyData, rowCounts)) {
      tallyChunks(space, keyData, tallies, rowCounts);
    }
    // Many slots are first hashed here, on every thread, rather than on one at the end.
    if (onlyCounts && !(isNewSpace && rowCounts.length > CHEAP_SLOTS)) {
      heldRows += morsel.rows();
    } else {
      space.merge(tallies);
      thread.settle();
    }
    recorder.lap(stats, 0);
    return true;
  }

  /** Called when no thread adds any more. Counts of equal codes are added up before hashing. */
  static void finish(List<ScanAggregator> all) {
    ScanAggregator taker = null;
    for (ScanAggregator one : all) {
      if (one.heldRows > 0 && (taker == null || !taker.takeHeldCounts(one))) {
        taker = one;
      }
    }
    for (ScanAggregator one : all) {
      one.recorder.start();
      one.mergeHeldCounts();
    }
  }

  private boolean takeHeldCounts(ScanAggregator other) {
    if (heldRows > Integer.MAX_VALUE - other.heldRows
        || !requireNonNull(space).takeRowCounts(requireNonNull(other.space))) {
      return false;
    }
    heldRows += other.heldRows;
    other.heldRows = 0;
    return true;
  }

  private void mergeHeldCounts() {
    if (heldRows > 0) {
      Map<Integer, CodeTally> counts = new HashMap<>();
      calls.forEach(call -> counts.put(call.index, new CodeTally.Rows()));
      requireNonNull(space).merge(counts);
      thread.settle();
      heldRows = 0;
    }
  }

  /** Counts, and one sum beside them, have ways of their own that know no stripes. */
  private int stripesFor(List<CodeBook> books) {
    long summing = calls.stream().filter(call -> call.kind != AggregateCall.Kind.COUNT).count();
    return summing > 1 && !books.isEmpty() && CodeSpace.slotCount(books) <= MAX_STRIPED_SLOTS
        ? ChunkSlots.STRIPES
        : 1;
  }

  private @Nullable CodeTally tally(Call call, Morsel.Stored morsel, int length) {
    if (call.bare) {
      return CodeTally.of(
          call.kind,
          call.column == null ? null : morsel.segment().column(call.column),
          length,
          kernels);
    }
    List<Expression> arguments = plan.calls().get(call.index).arguments();
    boolean sums = call.kind == AggregateCall.Kind.SUM;
    if (arguments.size() != 1 || !(sums || call.kind == AggregateCall.Kind.COUNT)) {
      return null;
    }
    terms = terms == null ? new Terms(scanned, context, scratch().codes) : terms;
    Term term = terms.summable(arguments.getFirst(), morsel);
    if (term == null) {
      return null;
    }
    recorder.kernel(stats, "sum-unchecked");
    return sums ? new CodeTally.SumOfTerm(term, new long[length]) : new CodeTally.Rows();
  }

  /** Counts without cutting the morsel into chunks, where that is possible. */
  private boolean countWholeMorsel(Morsel.Stored morsel, List<CodedData> keyData, int[] rowCounts) {
    if (keyData.isEmpty()) {
      recorder.twinKernel(stats, "count");
      rowCounts[0] += cursor.count(morsel);
      return true;
    }
    CodedData key = keyData.getFirst();
    if (keyData.size() > 1 || !cursor.countByCode(morsel, key, rowCounts, scratch().codes)) {
      return false;
    }
    if (key.hasRuns()) {
      recorder.kernel(stats, "count-by-run");
    } else {
      recorder.twinKernel(stats, "count-by-code");
    }
    return true;
  }

  private void tallyChunks(
      CodeSpace slots, List<CodedData> keyData, Map<Integer, CodeTally> tallied, int[] rowCounts) {
    recorder.twinKernel(stats, "aggregate-by-code");
    CodeTally[] tallies = tallied.values().toArray(CodeTally[]::new);
    Input decoded =
        argumentsByTalliedCalls.computeIfAbsent(
            Set.copyOf(tallied.keySet()),
            byCode -> prepare(List.of(), call -> !byCode.contains(call)));
    boolean decodes = tallies.length < calls.size();
    CodeTally.SumOfCodes counter = null;
    for (CodeTally tally : tallies) {
      counter = tally instanceof CodeTally.SumOfCodes sum && sum.countsRows() ? sum : counter;
    }
    long summing = Stream.of(tallies).filter(tally -> !(tally instanceof CodeTally.Rows)).count();
    if (counter != null
        && summing == 1
        && !decodes
        && keyData.size() == 1
        && counter.canJoin(keyData.getFirst())) {
      tallyJointly(counter, keyData.getFirst(), rowCounts);
      return;
    }
    ChunkSlots chunkSlots = scratch().slots;
    int[] codes = scratch().codes;
    int[] groups = scratch().groups;
    for (Chunk chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
      chunkSlots.compute(chunk, keyData, slots);
      if (counter == null && tallies.length > 0) {
        chunkSlots.countRows(rowCounts);
      }
      if (terms != null) {
        terms.compute(chunk);
      }
      for (CodeTally tally : tallies) {
        tally.add(chunk, chunkSlots, codes);
      }
      if (decodes || tallies.length == 0) {
        // Without keys every row is in group zero, which the array has from the start.
        if (!plan.keys().isEmpty()) {
          slots.groupsOf(chunkSlots.each(), chunk.selected(), groups);
        }
        Batch arguments = evaluate(decoded, chunk);
        thread.groups().states().add(groups, arguments, decoded.shape);
        thread.settle();
      }
      recorder.lap(stats, 0);
    }
    if (counter != null) {
      counter.copyRowCounts(rowCounts);
    }
  }

  /** One sum by one key, the commonest dashboard query, needs only one int for each row. */
  private void tallyJointly(CodeTally.SumOfCodes sum, CodedData key, int[] rowCounts) {
    int[] codes = scratch().codes;
    for (Chunk chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
      sum.addJoint(chunk, key, codes);
      recorder.lap(stats, 0);
    }
    sum.copyRowCounts(rowCounts);
  }

  private Batch evaluate(Input input, Chunk chunk) {
    recorder.lap(stats, 0);
    Batch values = chunk.values(input.columns);
    cursor.lap(0);
    return input.projection.evaluate(values);
  }
}
