package io.teraleaf.execution.window;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.Optional;

/**
 * The states of one aggregate over sets of rows, in numbered slots. Two states can be joined in
 * either order, and none is ever taken out of another.
 */
interface Fold {
  /** Makes room for slots below {@code capacity}, which only grows. */
  void grow(int capacity);

  void clear(int slot);

  /** Adds a value that is not NULL. */
  void add(int slot, ColumnVector values, int row);

  void merge(int slot, int other);

  /** Lets go of the page that the slot's state may refer to. */
  default void detach(int slot) {}

  /** Makes the slot's result the last of the {@code results}. */
  void append(int slot, VectorBuilder results);

  /** Nothing for an aggregate that has no such states. */
  static Optional<Fold> of(AggregateCall.Kind kind, SqlType type) {
    int sign = kind == AggregateCall.Kind.MAX ? -1 : 1;
    return Optional.ofNullable(
        switch (kind) {
          case COUNT, BIT_AND, BIT_OR, BIT_XOR -> new LongFold(kind);
          case MIN, MAX ->
              type.layout() == Layout.LONG ? new LongFold(kind) : new ExtremeFold(type, sign);
          case SUM -> type.isFloating() ? new DoubleSumFold() : new ExactSumFold();
          case VAR_POP, VAR_SAMP -> new VarianceFold(kind == AggregateCall.Kind.VAR_SAMP);
          default -> null;
        });
  }
}
