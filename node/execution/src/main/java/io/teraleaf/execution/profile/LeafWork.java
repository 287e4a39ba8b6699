package io.teraleaf.execution.profile;

/** The rows that an operator gave on one leaf, and its own time there. */
public record LeafWork(String leaf, long rows, long nanos) {
  LeafWork plus(LeafWork other) {
    return new LeafWork(leaf, rows + other.rows, nanos + other.nanos);
  }
}
