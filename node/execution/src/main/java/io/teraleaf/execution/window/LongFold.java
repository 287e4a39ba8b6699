package io.teraleaf.execution.window;

import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.Arrays;

/** COUNT, the bit aggregates, and MIN and MAX of the LONG layout. */
final class LongFold implements Fold {
  private final AggregateCall.Kind kind;
  private final long neutral;
  private long[] states = {};
  private boolean[] seen = {};

  LongFold(AggregateCall.Kind kind) {
    this.kind = kind;
    neutral =
        switch (kind) {
          case MIN -> Long.MAX_VALUE;
          case MAX -> Long.MIN_VALUE;
          case BIT_AND -> -1;
          default -> 0;
        };
  }

  @Override
  public void grow(int capacity) {
    states = Arrays.copyOf(states, capacity);
    seen = Arrays.copyOf(seen, capacity);
  }

  @Override
  public void clear(int slot) {
    states[slot] = neutral;
    seen[slot] = false;
  }

  @Override
  public void add(int slot, ColumnVector values, int row) {
    long value =
        switch (kind) {
          case COUNT -> 1;
          case MIN, MAX -> ((LongVector) values).values()[row];
          default -> ((WideVector) values).low()[row];
        };
    states[slot] = joined(states[slot], value);
    seen[slot] = true;
  }

  @Override
  public void merge(int slot, int other) {
    states[slot] = joined(states[slot], states[other]);
    seen[slot] |= seen[other];
  }

  private long joined(long left, long right) {
    return switch (kind) {
      case MIN -> Math.min(left, right);
      case MAX -> Math.max(left, right);
      case BIT_AND -> left & right;
      case BIT_OR -> left | right;
      case BIT_XOR -> left ^ right;
      default -> left + right;
    };
  }

  @Override
  public void append(int slot, VectorBuilder results) {
    switch (kind) {
      case BIT_AND, BIT_OR, BIT_XOR -> results.appendWide(0, states[slot]);
      default -> {
        if (seen[slot] || kind == AggregateCall.Kind.COUNT) {
          results.appendLong(states[slot]);
        } else {
          results.appendNull();
        }
      }
    }
  }
}
