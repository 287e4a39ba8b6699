package io.teraleaf.storage.segment;

import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.Kernels;

/** The encoded values of one column of a segment. */
public sealed interface ColumnData permits CodedData, FramedData, PagedData, SymbolData {
  Encoding encoding();

  /** Decodes one row. */
  Value get(int row);

  /** Decodes a range of rows. */
  ColumnVector read(Kernels kernels, int from, int count);

  /** Decodes only the listed rows, which are in ascending order. */
  ColumnVector seek(int[] rows, int count);
}
