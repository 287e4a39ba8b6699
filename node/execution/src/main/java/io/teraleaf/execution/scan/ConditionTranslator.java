package io.teraleaf.execution.scan;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.kernels.BitSets;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.FramedData;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import io.teraleaf.storage.segment.SymbolData;
import io.teraleaf.storage.segment.SymbolWalk;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one condition into the cheapest step for each segment in turn. For one thread. */
final class ConditionTranslator {
  /** The most codes for which the condition is evaluated in advance. */
  private static final int MAX_TRIED_CODES = 1 << 16;

  /** Likewise, where the codes can be looked up in a join's bits as they are. */
  private static final int MAX_TRIED_KEYS = 1 << 10;

  /** The kernels compare differences of codes that are below this. */
  private static final int MAX_DIFFERENCE = 1 << 29;

  private final ScanCondition condition;
  private final QueryContext context;
  private final Recorder recorder;
  private final OperatorStats stats;
  private final int chunkRows;
  private @Nullable ValueStep onValues;
  private @Nullable CodeBook triedBook;
  private int @Nullable [] accepted;
  private @Nullable LikeAutomaton automaton;
  private boolean triedAutomaton;
  private ValueStep.@Nullable Like like;

  ConditionTranslator(
      ScanCondition condition,
      QueryContext context,
      Recorder recorder,
      OperatorStats stats,
      int chunkRows) {
    this.chunkRows = chunkRows;
    this.condition = condition;
    this.context = context;
    this.recorder = recorder;
    this.stats = stats;
  }

  ValueStep onValues() {
    if (onValues == null) {
      int[] positions = new int[chunkRows];
      if (condition.test instanceof ColumnTest.Range range) {
        onValues = new ValueStep.Compared(range, positions);
      } else if (condition.keys != null) {
        onValues =
            new ValueStep.Keys(
                condition.columns(), prepare(context), new KeyTest(condition.keys), positions);
      } else {
        onValues = new ValueStep.Evaluated(condition.columns(), prepare(context), positions);
      }
    }
    return onValues;
  }

  private Projection prepare(QueryContext within) {
    return new Projection(condition.expression().expressions(), within, recorder, stats);
  }

  /** Null if no code of the segment passes. */
  @Nullable FilterStep onSegment(Segment segment) {
    List<Integer> columns = condition.columns();
    if (columns.size() == 2 && condition.keys == null) {
      return onTwoColumns(segment);
    }
    if (columns.size() != 1 || !condition.isDeterministic()) {
      return onValues();
    }
    SegmentColumn column = segment.column(columns.getFirst());
    if (condition.keys != null
        && condition.keys.areBits()
        && condition.first() instanceof Expression.ColumnRef
        && hasManyNumbers(column.data())) {
      return new FilterStep.KeyBits(column.data(), (ValueStep.Keys) onValues());
    }
    if (column.data() instanceof SymbolData strings && segment.rowCount() >= TableScan.CHUNK_ROWS) {
      return onSymbols(strings);
    }
    if (column.data() instanceof CodedData coded) {
      return onCodes(coded, segment.rowCount());
    }
    if (column.data() instanceof FramedData framed
        && column.nullCount() == 0
        && condition.test instanceof ColumnTest.Range range
        && range.low() instanceof Value.OfLong(long low)
        && range.high() instanceof Value.OfLong(long high)) {
      return new FilterStep.ValueRange(framed, low, high);
    }
    return onValues();
  }

  private static boolean hasManyNumbers(ColumnData column) {
    return column instanceof FramedData
        || (column instanceof CodedData coded
            && coded.book() instanceof CodeBook.Progression book
            && book.codeLimit() > MAX_TRIED_KEYS);
  }

  private FilterStep onSymbols(SymbolData strings) {
    if (!triedAutomaton) {
      triedAutomaton = true;
      automaton = LikeAutomaton.of(condition.first(), context);
    }
    if (automaton == null) {
      return onValues();
    }
    if (like == null || !like.walk().column().equals(strings)) {
      SymbolWalk walk = new SymbolWalk(strings, automaton.transitions());
      like = new ValueStep.Like(walk, automaton, onValues(), new int[TableScan.CHUNK_ROWS]);
    }
    return like;
  }

  /** Two columns that count in the same steps, such as two dates, are compared by their codes. */
  private FilterStep onTwoColumns(Segment segment) {
    if (!(condition.first()
            instanceof
            Expression.Comparison(
                ComparisonOperator operator,
                Expression.ColumnRef one,
                Expression.ColumnRef other)
        && operator != ComparisonOperator.NOT_EQUAL
        && segment.column(one.index()).data() instanceof CodedData left
        && segment.column(other.index()).data() instanceof CodedData right
        && left.book() instanceof CodeBook.Progression leftBook
        && right.book() instanceof CodeBook.Progression rightBook
        && isPlain(leftBook)
        && isPlain(rightBook)
        && leftBook.factor() == rightBook.factor())) {
      return onValues();
    }
    long gap = rightBook.base() - leftBook.base();
    long atLeast = Math.ceilDiv(operator.holds(0) ? gap : gap + 1, leftBook.factor());
    long atMost = Math.floorDiv(operator.holds(0) ? gap : gap - 1, leftBook.factor());
    return new FilterStep.CodeDifference(
        left,
        right,
        operator.holds(-1) ? -MAX_DIFFERENCE : Math.clamp(atLeast, -MAX_DIFFERENCE, MAX_DIFFERENCE),
        operator.holds(1) ? MAX_DIFFERENCE : Math.clamp(atMost, -MAX_DIFFERENCE, MAX_DIFFERENCE),
        new int[TableScan.CHUNK_ROWS]);
  }

  private static boolean isPlain(CodeBook.Progression book) {
    return !book.hasNulls()
        && book.size() < MAX_DIFFERENCE
        && book.base() > Long.MIN_VALUE / 4
        && book.base() < Long.MAX_VALUE / 4;
  }

  private @Nullable FilterStep onCodes(CodedData column, int segmentRows) {
    CodeBook book = column.book();
    if (condition.test instanceof ColumnTest.Range range) {
      int low = firstCode(book, value -> !range.isBelow(value));
      int high = firstCode(book, range::isAbove) - 1;
      return low > high ? null : new FilterStep.CodeRange(column, low, high);
    }
    if (condition.test instanceof ColumnTest.Missing) {
      return new FilterStep.CodeRange(column, book.size(), book.size());
    }
    if (!book.equals(triedBook)) {
      triedBook = book;
      accepted =
          book.codeLimit() <= Math.min(MAX_TRIED_CODES, segmentRows) ? tryEveryCode(book) : null;
    }
    return accepted == null ? onValues() : stepFor(column, accepted);
  }

  /** The first code whose value passes a test that all larger values pass too. */
  private static int firstCode(CodeBook book, Predicate<Value> test) {
    int low = 0;
    int high = book.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(book.value(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Null if some value fails or warns, since no row that reaches the condition need have it. */
  private int @Nullable [] tryEveryCode(CodeBook book) {
    KeySet keys = condition.keys == null ? null : condition.keys.forRows(book.codeLimit());
    if (condition.keys != null && keys == null) {
      return null;
    }
    QueryContext trials = context.forTrials();
    int[] codes = IntStream.range(0, book.codeLimit()).toArray();
    Batch values = Batch.of(book.decode(codes, codes.length));
    int count;
    try {
      Projection projection = prepare(trials);
      count =
          keys == null
              ? projection.trueRows(values, codes)
              : keys.passingRows(projection.evaluate(values), codes);
    } catch (SqlException _) {
      return null;
    }
    int[] table = BitSets.create(codes.length);
    for (int i = 0; i < count; i++) {
      BitSets.add(table, codes[i]);
    }
    return trials.warnings().count() == 0 ? table : null;
  }

  private static @Nullable FilterStep stepFor(CodedData column, int[] table) {
    int first = -1;
    int last = -1;
    int count = 0;
    for (int word = 0; word < table.length; word++) {
      if (table[word] != 0) {
        first =
            first < 0 ? word * Integer.SIZE + Integer.numberOfTrailingZeros(table[word]) : first;
        last = (word + 1) * Integer.SIZE - 1 - Integer.numberOfLeadingZeros(table[word]);
        count += Integer.bitCount(table[word]);
      }
    }
    if (count == 0) {
      return null;
    }
    return count == last - first + 1
        ? new FilterStep.CodeRange(column, first, last)
        : new FilterStep.CodeSet(column, table);
  }
}
