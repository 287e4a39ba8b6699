package io.teraleaf.operator.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What one reconcile does: it records the state and the verdict, and then stops or starts tasks.
 *
 * @param stop whether the tasks that are under way are ended
 * @param pause the longest time until the next reconcile
 */
public record Decision<P>(
    RunState<P> state, Verdict verdict, boolean stop, List<Task<P>> start, Duration pause) {
  /** The Succeeded condition. {@code succeeded} is empty while that is unknown. */
  public record Verdict(Optional<Boolean> succeeded, String reason, String message) {
    static Verdict unknown(String reason, String message) {
      return new Verdict(Optional.empty(), reason, message);
    }

    static Verdict of(boolean succeeded, String reason, String message) {
      return new Verdict(Optional.of(succeeded), reason, message);
    }
  }
}
