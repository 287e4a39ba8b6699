package io.teraleaf.server.admission;

import io.teraleaf.sql.plan.Query;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One try at a statement, up to the first row of its query. Its own threads and the queue's watcher
 * race to move it on.
 */
final class Attempt {
  enum State {
    /** It has not run for long yet. */
    YOUNG,
    /** It has one of the places for heavy queries. */
    PLACED,
    /** There was no place for it, so it is to queue and start again. */
    STOPPED,
    /** Admission has no more say. */
    FREE
  }

  /** A query that has started, and how to stop it from another thread. */
  record Running(Query query, Runnable stop) {}

  final AtomicReference<State> state;
  volatile @Nullable Running running;

  /** The watcher's own. */
  long ageMicros;

  Attempt(State first) {
    state = new AtomicReference<>(first);
  }

  boolean isStopped() {
    return state.get() == State.STOPPED;
  }
}
