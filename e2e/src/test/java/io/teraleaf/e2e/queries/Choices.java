package io.teraleaf.e2e.queries;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * The random choices behind one statement. Each part of the statement draws from a sequence of its
 * own, so a part can be pruned while the others stay as they were. That is how a statement shrinks.
 */
final class Choices extends Random {
  private final Set<Long> pruned;
  private final List<Long> parts = new ArrayList<>();
  private final int literalShift;
  private SplittableRandom current;

  /** Statements that differ only in {@code literalShift} can share a cached plan. */
  Choices(long seed, Set<Long> pruned, int literalShift) {
    this.current = new SplittableRandom(seed);
    this.pruned = pruned;
    this.literalShift = literalShift;
  }

  <T> T part(Supplier<T> full, Supplier<T> simple) {
    long part = current.nextLong();
    SplittableRandom outer = current;
    current = new SplittableRandom(part);
    try {
      if (pruned.contains(part)) {
        return simple.get();
      }
      parts.add(part);
      return full.get();
    } finally {
      current = outer;
    }
  }

  /** A part that is there by chance, and otherwise empty. */
  String perhaps(int percent, Supplier<String> text) {
    return nextInt(100) < percent ? part(text, () -> "") : "";
  }

  String literal(List<String> literals) {
    return literals.get((nextInt(literals.size()) + literalShift) % literals.size());
  }

  /** The parts made so far, each before those within it. */
  List<Long> parts() {
    return parts;
  }

  @Override
  protected int next(int bits) {
    return current.nextInt() >>> (Integer.SIZE - bits);
  }
}
