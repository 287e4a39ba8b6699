package io.teraleaf.e2e.harness;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random choices. */
public record Dice(Random random) {
  public boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  public <T> T of(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  public String word(String... choices) {
    return choices[below(choices.length)];
  }

  public <T> List<T> several(int least, int most, Supplier<T> choice) {
    return Stream.generate(choice).limit(between(least, most)).toList();
  }
}
