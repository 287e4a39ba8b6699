package io.teraleaf.execution.expression;

import java.util.OptionalLong;

/** The named locks, as one connection sees them. Names are compared exactly. */
public interface ConnectionLocks {
  /** Tells whether the lock came in time. One that is held already is held once more. */
  boolean take(String name, long waitNanos);

  /** Tells whether this connection held the lock. */
  boolean release(String name);

  /** Gives how often locks were held. */
  long releaseAll();

  /** The id of the connection that holds the lock. */
  OptionalLong holderOf(String name);
}
