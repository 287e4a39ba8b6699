package io.teraleaf.storage.segment;

import io.airlift.compress.v3.MalformedInputException;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.PackedInts;
import java.nio.file.Path;

/**
 * Checks for bytes that match their checksum and still make no sense, as after a fault in memory
 * before they were written. What would take a pass over all rows is left to the decoders, which
 * notice it by failing.
 */
final class Structure {
  private Structure() {}

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  /** Ranges, none of them empty, that together hold all rows. */
  static void requireEnds(PackedInts ends, int rows) {
    int end = 0;
    for (int i = 0; i < ends.count(); i++) {
      int next = ends.get(i);
      require(next > end, "its runs or pages are out of order");
      end = next;
    }
    require(end == rows, "its runs or pages do not add up to its rows");
  }

  static void requireVector(ColumnVector vector, Layout layout, int size) {
    require(
        vector.layout() == layout && vector.size() == size, "it holds other values than it says");
  }

  /**
   * What to throw for a failure in decoding a file: one that blames it, if its bytes are the cause.
   */
  static RuntimeException blame(Path file, RuntimeException failure) {
    return switch (failure) {
      case IllegalArgumentException _, MalformedInputException _ ->
          corrupt(file, String.valueOf(failure.getMessage()), failure);
      case IndexOutOfBoundsException _ -> corrupt(file, "a position in it leads nowhere", failure);
      default -> failure;
    };
  }

  private static SqlException corrupt(Path file, String problem, RuntimeException cause) {
    SqlException corrupt = SqlException.corruptFile(file, problem);
    corrupt.addSuppressed(cause);
    return corrupt;
  }
}
