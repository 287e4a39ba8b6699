package io.teraleaf.storage.state;

/** What a partition knows of a transaction that it was to commit or to decide. */
public sealed interface Outcome {
  record Committed(long timestamp) implements Outcome {}

  /** It is still open there. */
  record Pending() implements Outcome {}

  /** It has not committed, and never will. */
  record RolledBack() implements Outcome {}

  /** It has ended too long ago to tell how. */
  record Unknown() implements Outcome {}
}
