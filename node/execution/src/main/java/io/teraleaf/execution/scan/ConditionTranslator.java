package io.teraleaf.execution.scan;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.FramedData;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one condition into the cheapest step for each segment in turn. For one thread. */
final class ConditionTranslator {
  /** The most codes for which the condition is evaluated in advance. */
  private static final int MAX_TRIED_CODES = 1 << 16;

  private final ScanCondition condition;
  private final QueryContext context;
  private final Recorder recorder;
  private final OperatorStats stats;
  private final int chunkRows;
  private @Nullable ValueStep onValues;
  private @Nullable CodeBook triedBook;
  private byte @Nullable [] accepted;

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
      } else if (condition.bloom != null) {
        onValues =
            new ValueStep.Bloom(condition.columns(), prepare(context), condition.bloom, positions);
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
    if (columns.size() != 1 || !condition.isDeterministic()) {
      return onValues();
    }
    SegmentColumn column = segment.column(columns.getFirst());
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
  private byte @Nullable [] tryEveryCode(CodeBook book) {
    QueryContext trials = context.forTrials();
    int[] codes = IntStream.range(0, book.codeLimit()).toArray();
    Batch values = Batch.of(book.decode(codes, codes.length));
    int count;
    try {
      Projection projection = prepare(trials);
      count =
          condition.bloom == null
              ? projection.trueRows(values, codes)
              : condition.bloom.passingRows(projection.evaluate(values), codes);
    } catch (SqlException _) {
      return null;
    }
    byte[] table = new byte[codes.length];
    for (int i = 0; i < count; i++) {
      table[codes[i]] = 1;
    }
    return trials.warnings().count() == 0 ? table : null;
  }

  private static @Nullable FilterStep stepFor(CodedData column, byte[] table) {
    int first = -1;
    int last = -1;
    int count = 0;
    for (int code = 0; code < table.length; code++) {
      if (table[code] != 0) {
        first = first < 0 ? code : first;
        last = code;
        count++;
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
