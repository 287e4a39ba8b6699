package io.teraleaf.core.collect;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Unmodifiable lists made of others. Not for inner loops. */
public final class Lists {
  private Lists() {}

  /** From 0 to {@code count - 1}. */
  public static List<Integer> positions(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  public static <T> List<T> pick(List<T> items, List<Integer> positions) {
    return positions.stream().map(items::get).toList();
  }

  public static <T> List<T> concat(List<T> head, List<T> tail) {
    return Stream.concat(head.stream(), tail.stream()).toList();
  }
}
