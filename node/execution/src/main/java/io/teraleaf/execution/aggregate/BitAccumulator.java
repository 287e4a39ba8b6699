package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.Arrays;

/** BIT_AND, BIT_OR or BIT_XOR. */
final class BitAccumulator implements Accumulator {
  private final AggregateCall.Kind kind;
  private long[] bits = {};

  BitAccumulator(AggregateCall.Kind kind) {
    this.kind = kind;
  }

  @Override
  public void grow(int capacity) {
    int known = bits.length;
    bits = Arrays.copyOf(bits, capacity);
    if (kind == AggregateCall.Kind.BIT_AND) {
      Arrays.fill(bits, known, capacity, -1);
    }
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    WideVector column = (WideVector) arguments.column(0);
    long[] values = column.low();
    for (int row = 0; row < column.size(); row++) {
      if (!column.isNull(row)) {
        switch (kind) {
          case BIT_AND -> bits[groups[row]] &= values[row];
          case BIT_OR -> bits[groups[row]] |= values[row];
          default -> bits[groups[row]] ^= values[row];
        }
      }
    }
  }

  @Override
  public ColumnVector results(int from, int count) {
    return new WideVector(
        new long[count], Arrays.copyOfRange(bits, from, from + count), null, null, count);
  }

  @Override
  public long retainedBytes() {
    return 8L * bits.length;
  }
}
