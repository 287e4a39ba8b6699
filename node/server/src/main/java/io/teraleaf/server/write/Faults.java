package io.teraleaf.server.write;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** For each row of a batch, the first constraint that it breaks. */
final class Faults {
  private final @Nullable SqlException[] faults;

  Faults(int rows) {
    faults = new SqlException[rows];
  }

  void add(int row, SqlException fault) {
    if (faults[row] == null) {
      faults[row] = fault;
    }
  }

  void throwFirst() {
    for (SqlException fault : faults) {
      if (fault != null) {
        throw fault;
      }
    }
  }

  /** Tells whether a row is to be skipped, and then warns of it. */
  boolean skips(int row, Warnings warnings) {
    SqlException fault = faults[row];
    if (fault != null) {
      warnings.warn(fault.code(), fault.getMessage());
    }
    return fault != null;
  }

  /** The rows without a fault; it warns of the others. */
  int[] keep(Warnings warnings) {
    return IntStream.range(0, faults.length).filter(row -> !skips(row, warnings)).toArray();
  }
}
