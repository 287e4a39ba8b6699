package io.teraleaf.cluster.sequence;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An aggregator's way to one table's AUTO_INCREMENT counter. Values are unsigned. Safe for use by
 * many threads. Every method fails with error 1429 if no leader answers.
 */
public final class Sequence {
  private final Function<Consumer<ByteWriter>, ByteReader> leader;
  private final String description;
  private final long counterId;
  private final long beforeFirst;
  private final long maximum;

  /** A value that the counter has reached. Racing answers may lower it, which only costs a call. */
  private volatile long reached;

  Sequence(TableSchema table, Function<Consumer<ByteWriter>, ByteReader> leader) {
    this.leader = leader;
    ColumnSchema column = table.columns().get(Sequences.columnOf(table));
    description = "AUTO_INCREMENT column '%s' of table '%s'".formatted(column.name(), table.name());
    counterId = Sequences.counterOf(table);
    long first = table.options().firstAutoIncrement();
    beforeFirst = first == 0 ? 0 : first - 1;
    maximum = Decimals.maximum(column.type()).longValue();
  }

  /** Takes so many consecutive values, at least one, and gives the first. */
  public long take(long count) {
    long last = ask(Counters.Question.TAKE, count);
    if (last == 0) {
      throw new SqlException(
          ErrorCode.AUTO_INCREMENT_EXHAUSTED,
          "The %s has run out of values: its type ends at %s"
              .formatted(description, Long.toUnsignedString(maximum)));
    }
    return last - count + 1;
  }

  /** Makes sure that a value, which fits the column, and all below it are never given out. */
  public void advanceTo(long value) {
    if (Long.compareUnsigned(value, reached) > 0) {
      ask(Counters.Question.ADVANCE, value);
    }
  }

  /** The largest value that any aggregator has given out or skipped; 0 if there is none. */
  public long last() {
    return ask(Counters.Question.LAST, 0);
  }

  private long ask(Counters.Question question, long argument) {
    long answer =
        leader
            .apply(out -> {
              out.writeEnum(question);
              out.writeLong(counterId);
              out.writeLong(beforeFirst);
              out.writeLong(maximum);
              out.writeLong(argument);
            })
            .readLong();
    reached = answer;
    return answer;
  }
}
