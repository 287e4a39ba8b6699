package io.teraleaf.core.schema;

/** What a statement does about a row that another transaction has locked. Sent by position. */
public enum LockPolicy {
  WAIT,
  NOWAIT,
  SKIP_LOCKED
}
