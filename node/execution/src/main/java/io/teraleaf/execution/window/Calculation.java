package io.teraleaf.execution.window;

import io.teraleaf.core.vector.ColumnVector;

/** One call of a window. It is given each page once, in order. */
interface Calculation {
  ColumnVector compute(Extents page);
}
