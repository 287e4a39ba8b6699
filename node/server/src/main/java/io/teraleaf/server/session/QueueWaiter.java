package io.teraleaf.server.session;

import io.teraleaf.server.admission.Admission;
import java.time.Duration;

/** How a connection's statement waits in the query queue. */
record QueueWaiter(SessionState state, Cancellation cancellation) implements Admission.Waiter {
  @Override
  public Duration patience() {
    return state.variables.queueWait();
  }

  @Override
  public void whileKillable(Runnable wake, Runnable wait) {
    cancellation.during(
        wake,
        () -> {
          wait.run();
          return true;
        });
    cancellation.check();
  }
}
