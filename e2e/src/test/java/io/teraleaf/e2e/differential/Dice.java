package io.teraleaf.e2e.differential;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random choices. */
record Dice(Random random) {
  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T of(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String word(String... choices) {
    return choices[below(choices.length)];
  }

  <T> List<T> several(int least, int most, Supplier<T> choice) {
    return Stream.generate(choice).limit(between(least, most)).toList();
  }
}
