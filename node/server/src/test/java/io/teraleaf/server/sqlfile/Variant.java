package io.teraleaf.server.sqlfile;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One way to run every SQL file. None may change an answer. */
record Variant(boolean leaves, Storage storage, boolean simd, boolean compiled, boolean prepared) {
  /** Where the rows of a table lie when they are read. */
  enum Storage {
    BUFFERED,
    FLUSHED,
    ROWSTORE
  }

  /** Only flushed rows meet the kernels, so only they run with SIMD off. */
  static final List<Variant> ALL =
      List.of(
          new Variant(false, Storage.BUFFERED, true, false, false),
          new Variant(false, Storage.FLUSHED, true, true, true),
          new Variant(false, Storage.FLUSHED, false, false, false),
          new Variant(false, Storage.ROWSTORE, true, true, false),
          new Variant(true, Storage.BUFFERED, true, true, true),
          new Variant(true, Storage.FLUSHED, true, false, false),
          new Variant(true, Storage.ROWSTORE, true, false, true));

  /**
   * The variants that have all the tags of one of some lists, such as {@code single+text,leaves}.
   */
  static List<Variant> chosenBy(String lists) {
    return ALL.stream()
        .filter(variant ->
            lists.isEmpty()
                || Arrays.stream(lists.split(","))
                    .anyMatch(list -> variant.tags().containsAll(List.of(list.split("\\+")))))
        .toList();
  }

  Set<String> tags() {
    return new LinkedHashSet<>(
        List.of(
            leaves ? "leaves" : "single",
            storage == Storage.ROWSTORE ? "rowstore" : "columnstore",
            storage.name().toLowerCase(Locale.ROOT),
            simd ? "simd" : "scalar",
            compiled ? "compiled" : "interpreted",
            prepared ? "prepared" : "text"));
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
