package io.teraleaf.execution.aggregate;

import static java.util.Objects.requireNonNull;

import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.storage.segment.CodedData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The loops that fill the arrays of some {@link Term}s for a chunk. They check nothing and allocate
 * nothing, and the JIT vectorizes the arithmetic. For one thread.
 */
final class TermSteps {
  private final List<Consumer<Chunk>> steps = new ArrayList<>();

  /** One for each step, kept from morsel to morsel. */
  private final List<long[]> arrays = new ArrayList<>();

  private final int[] codes;

  TermSteps(int[] scratch) {
    codes = scratch;
  }

  int size() {
    return steps.size();
  }

  /** Forgets the later steps, whose terms must not be used any more. */
  void truncate(int size) {
    steps.subList(size, steps.size()).clear();
  }

  void run(Chunk chunk) {
    for (Consumer<Chunk> step : steps) {
      step.accept(chunk);
    }
  }

  private long[] add(BiConsumer<Chunk, long[]> step) {
    if (arrays.size() == steps.size()) {
      arrays.add(new long[TableScan.CHUNK_ROWS]);
    }
    long[] out = arrays.get(steps.size());
    steps.add(chunk -> step.accept(chunk, out));
    return out;
  }

  long[] codesOf(CodedData column) {
    return add((chunk, out) -> {
      chunk.codes(column, codes);
      widen(codes, chunk.selected(), out);
    });
  }

  long[] lookedUp(CodedData column, long[] valueOfCode) {
    return add((chunk, out) -> {
      chunk.codes(column, codes);
      lookUp(codes, valueOfCode, chunk.selected(), out);
    });
  }

  /** For a column of the table whose values all fit longs. */
  long[] decoded(int column) {
    List<Integer> columns = List.of(column);
    return add((chunk, out) ->
        System.arraycopy(
            requireNonNull(Narrow.values(chunk.values(columns).column(0))),
            0,
            out,
            0,
            chunk.selected()));
  }

  Term sum(Term left, Term right) {
    long[] a = left.values();
    long[] b = right.values();
    if (a == null || b == null) {
      return a == null ? right.plus(left.offset()) : left.plus(right.offset());
    }
    return new Term(
        left.offset() + right.offset(),
        1,
        add((chunk, out) -> addUp(left.factor(), a, right.factor(), b, chunk.selected(), out)),
        Math.addExact(left.least(), right.least()),
        Math.addExact(left.greatest(), right.greatest()));
  }

  Term product(Term left, Term right) {
    long[] a = left.values();
    long[] b = right.values();
    if (a == null || b == null) {
      return a == null ? right.times(left.offset()) : left.times(right.offset());
    }
    Term one = left.times(right.least());
    Term other = left.times(right.greatest());
    return new Term(
        0,
        1,
        add((chunk, out) -> multiply(left, a, right, b, chunk.selected(), out)),
        Math.min(one.least(), other.least()),
        Math.max(one.greatest(), other.greatest()));
  }

  /** {@code truth} is 0 or 1. */
  Term choice(Term truth, Term ifTrue, Term ifFalse) {
    Term chosen = sum(ifFalse, product(truth, sum(ifTrue, ifFalse.times(-1))));
    return new Term(
        chosen.offset(),
        chosen.factor(),
        chosen.values(),
        Math.min(ifTrue.least(), ifFalse.least()),
        Math.max(ifTrue.greatest(), ifFalse.greatest()));
  }

  private static void widen(int[] codes, int rows, long[] out) {
    for (int i = 0; i < rows; i++) {
      out[i] = codes[i];
    }
  }

  private static void lookUp(int[] codes, long[] valueOfCode, int rows, long[] out) {
    for (int i = 0; i < rows; i++) {
      out[i] = valueOfCode[codes[i]];
    }
  }

  private static void addUp(long aFactor, long[] a, long bFactor, long[] b, int rows, long[] out) {
    for (int i = 0; i < rows; i++) {
      out[i] = aFactor * a[i] + bFactor * b[i];
    }
  }

  private static void multiply(Term left, long[] a, Term right, long[] b, int rows, long[] out) {
    long aOffset = left.offset();
    long aFactor = left.factor();
    long bOffset = right.offset();
    long bFactor = right.factor();
    for (int i = 0; i < rows; i++) {
      out[i] = (aOffset + aFactor * a[i]) * (bOffset + bFactor * b[i]);
    }
  }
}
