package io.teraleaf.storage;

/** How much {@link Partition#optimize} does. Each mode includes those before it. */
public enum OptimizeMode {
  /** Turns buffered rows into segments. */
  FLUSH,
  /** Combines small segments. */
  MERGE,
  /** Makes one sorted run of a table that has a sort key. */
  FULL
}
