package io.teraleaf.e2e.bench.soak;

import java.util.ArrayList;
import java.util.List;

/** The samples of one resource, in order of time. */
final class Series {
  private final Resource resource;
  private final List<Long> values = new ArrayList<>();

  Series(Resource resource) {
    this.resource = resource;
  }

  void add(long value) {
    values.add(value);
  }

  /** The median of the middle third. The first third is left to caches and compilers. */
  long earlier() {
    return median(values.size() / 3, values.size() * 2 / 3);
  }

  /** The median of the last third. Steady growth from nothing puts it at 5/3 of the earlier. */
  long later() {
    return median(values.size() * 2 / 3, values.size());
  }

  long limit() {
    return resource.limitAfter(earlier());
  }

  boolean isLevel() {
    return later() <= limit();
  }

  private long median(int from, int to) {
    return values.subList(from, to).stream().sorted().toList().get((to - from) / 2);
  }
}
