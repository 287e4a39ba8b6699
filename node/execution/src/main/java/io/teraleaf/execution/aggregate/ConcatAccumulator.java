package io.teraleaf.execution.aggregate;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * GROUP_CONCAT. A group's text stops growing one byte past the limit, which shows that it is cut.
 */
final class ConcatAccumulator implements Accumulator {
  /** The length of any string that a function builds, whatever the session allows. */
  private static final int MAX_BYTES = 64 << 20;

  private static final int BYTES_PER_GROUP = 32;

  private final int valueCount;
  private final boolean binary;
  private final byte[] separator;
  private final int limit;
  private final Warnings warnings;
  private final @Nullable OrderedRows unsorted;
  private byte[] @Nullable [] texts = {};
  private int[] lengths = {};
  private int[] valuesTaken = {};
  private long textBytes;
  private long waitingBytes;

  ConcatAccumulator(AggregateCall call, QueryContext context, OperatorStats stats) {
    List<Expression> settings = call.options().settings();
    valueCount = call.valueCount();
    binary = call.type().collation() == Collation.BINARY;
    separator = ((Value.OfBytes) context.constant(settings.getFirst())).value();
    limit =
        context.constant(settings.getLast()) instanceof Value.OfLong(long bytes)
            ? Math.clamp(bytes, 0, MAX_BYTES)
            : MAX_BYTES;
    warnings = context.warnings();
    unsorted = call.followsInputOrder() ? null : new OrderedRows(call, context, stats);
  }

  @Override
  public void grow(int capacity) {
    texts = Arrays.copyOf(texts, capacity);
    lengths = Arrays.copyOf(lengths, capacity);
    valuesTaken = Arrays.copyOf(valuesTaken, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    if (unsorted == null) {
      addInOrder(groups, arguments);
    } else {
      List<ColumnVector> values = arguments.columns().subList(0, valueCount);
      waitingBytes += new Batch(values, arguments.size()).sizeBytes();
      waitingBytes += (long) separator.length * arguments.size();
      unsorted.add(groups, arguments, NullRows.of(values));
    }
  }

  private void addInOrder(int[] groups, Batch arguments) {
    boolean[] skipped = NullRows.of(arguments.columns().subList(0, valueCount));
    for (int row = 0; row < arguments.size(); row++) {
      int group = groups[row];
      if (lengths[group] <= limit && (skipped == null || !skipped[row])) {
        append(group, separator, 0, valuesTaken[group]++ == 0 ? 0 : separator.length);
        for (int column = 0; column < valueCount; column++) {
          BytesVector values = (BytesVector) arguments.column(column);
          append(group, values.data(), values.starts()[row], values.length(row));
        }
      }
    }
  }

  private void append(int group, byte[] source, int from, int wanted) {
    int count = Math.min(wanted, limit + 1 - lengths[group]);
    int length = lengths[group] + count;
    byte[] text = texts[group];
    if (text == null || text.length < length) {
      int room = Math.clamp(2L * lengths[group], length, limit + 1);
      textBytes += room - (text == null ? 0 : text.length);
      text = text == null ? new byte[room] : Arrays.copyOf(text, room);
      texts[group] = text;
    }
    System.arraycopy(source, from, text, lengths[group], count);
    lengths[group] = length;
  }

  @Override
  public ColumnVector results(int from, int count) {
    if (unsorted != null) {
      synchronized (this) {
        unsorted.drain(this::addInOrder);
      }
    }
    VectorBuilder results = new VectorBuilder(Layout.BYTES, count);
    for (int group = from; group < from + count; group++) {
      byte[] text = texts[group];
      if (text == null) {
        results.appendNull();
      } else {
        results.appendBytes(text, 0, lengths[group] <= limit ? lengths[group] : cut(group, text));
      }
    }
    return results.build();
  }

  private int cut(int group, byte[] text) {
    warnings.warn(
        ErrorCode.CONCATENATION_CUT, "Row " + valuesTaken[group] + " was cut by GROUP_CONCAT()");
    int length = limit;
    while (!binary && length > 0 && Utf8.isContinuation(text[length])) {
      length--;
    }
    return length;
  }

  /** Counts ahead the texts that the rows which wait for their order will make. */
  @Override
  public long retainedBytes() {
    return (long) BYTES_PER_GROUP * texts.length
        + Math.max(textBytes, Math.min(waitingBytes, (long) limit * texts.length));
  }
}
