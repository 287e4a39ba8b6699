package io.teraleaf.e2e.bench.ingest;

import java.util.Locale;

/**
 * The indexes that a table has besides its primary key, and the shares of the key-only rate to
 * keep.
 */
enum Indexing {
  KEY_ONLY("key only", 1, 1),
  FROZEN("eight frozen partial indexes", 0.95, 0.95),
  EXTENDED("eight partial indexes extended concurrently", 0.70, 0.85),
  FULL("eight full indexes", 0.35, 0.80);

  final String title;
  final double bulkTarget;
  final double singleTarget;

  Indexing(String title, double bulkTarget, double singleTarget) {
    this.title = title;
    this.bulkTarget = bulkTarget;
    this.singleTarget = singleTarget;
  }

  String table() {
    return "t_" + name().toLowerCase(Locale.ROOT);
  }

  String index(int column) {
    return table() + "_c" + column;
  }
}
