package io.teraleaf.execution.join;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.LongVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** What is known of each row's partners: none, one that may pass a mark's test, or a sure one. */
final class Verdicts {
  static final byte NONE = 0;
  static final byte UNKNOWN = 1;
  static final byte MATCHED = 2;

  private static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);

  private Verdicts() {}

  /** A verdict only ever rises, however many threads give one. */
  static void raise(byte[] verdicts, int row, byte verdict) {
    // Threads that only read a verdict can share its cache line.
    if (verdicts[row] >= verdict) {
      return;
    }
    if (verdict == MATCHED) {
      verdicts[row] = MATCHED;
    } else {
      var _ = (boolean) BYTES.compareAndSet(verdicts, row, NONE, UNKNOWN);
    }
  }

  static void matchAll(byte[] verdicts, int[] rows, int count) {
    for (int pair = 0; pair < count; pair++) {
      raise(verdicts, rows[pair], MATCHED);
    }
  }

  /** As {@link #matchAll}, where a second partner is an error. */
  static void matchOnce(byte[] verdicts, int[] rows, int count) {
    for (int pair = 0; pair < count; pair++) {
      if ((byte) BYTES.getAndSet(verdicts, rows[pair], MATCHED) != NONE) {
        throw new SqlException(
            ErrorCode.SUBQUERY_RETURNS_MANY_ROWS, "Subquery returns more than 1 row");
      }
    }
  }

  static LongVector marks(byte[] verdicts, int from, int count) {
    long[] values = new long[count];
    boolean[] nulls = new boolean[count];
    int unknown = 0;
    for (int row = 0; row < count; row++) {
      values[row] = verdicts[from + row] / MATCHED;
      nulls[row] = verdicts[from + row] == UNKNOWN;
      unknown |= verdicts[from + row] & UNKNOWN;
    }
    return new LongVector(values, unknown == 0 ? null : nulls, count);
  }
}
