package io.teraleaf.e2e.harness;

import java.util.Random;
import java.util.SplittableRandom;

/** The seed of this run: 1, unless {@code -Dseed} gives another. */
public final class Seeds {
  public static final long SEED = Long.getLong("seed", 1);

  private Seeds() {}

  /** An independent sequence for each list of numbers, so that one part can be replayed alone. */
  public static Random random(long... part) {
    long seed = SEED;
    for (long number : part) {
      seed = new SplittableRandom(seed).nextLong() + number;
    }
    return new Random(new SplittableRandom(seed).nextLong());
  }

  public static String replay(Class<?> test) {
    return "./dev e2e " + test.getSimpleName() + " -Dseed=" + SEED;
  }
}
