package io.teraleaf.execution.compiler;

/**
 * A compiled shape. Inputs and the output are {@code long[]} or {@code double[]}. Both methods give
 * the number of divisions by zero, and throw {@link ArithmeticException} for a batch with a value
 * that the interpreter must handle: one beyond 64 bits, an error or another warning.
 */
interface FusedLoop {
  /** For inputs without NULLs; it does not read {@code inputNulls}. */
  int runDense(
      Object[] inputs,
      boolean[][] inputNulls,
      long[] constants,
      Object output,
      boolean[] outputNulls,
      int size);

  int runNullable(
      Object[] inputs,
      boolean[][] inputNulls,
      long[] constants,
      Object output,
      boolean[] outputNulls,
      int size);
}
