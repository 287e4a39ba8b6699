package io.teraleaf.server.sqlfile;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One way to run every SQL file. None may change an answer. */
record Variant(boolean leaves, boolean flushed, boolean simd, boolean compiled) {
  /** Buffered rows meet no kernel, so only flushed rows run with SIMD off. */
  static final List<Variant> ALL =
      List.of(
          new Variant(false, false, true, false),
          new Variant(false, true, true, true),
          new Variant(false, true, false, false),
          new Variant(true, false, true, true),
          new Variant(true, true, true, false),
          new Variant(true, true, false, true));

  Set<String> tags() {
    return new LinkedHashSet<>(
        List.of(
            leaves ? "leaves" : "single",
            flushed ? "flushed" : "buffered",
            simd ? "simd" : "scalar",
            compiled ? "compiled" : "interpreted"));
  }

  String settings() {
    return "SET teraleaf_simd = '%s', teraleaf_compile = '%s'"
        .formatted(simd ? "ON" : "OFF", compiled ? "ALWAYS" : "NEVER");
  }

  @Override
  public String toString() {
    return String.join(" ", tags());
  }
}
