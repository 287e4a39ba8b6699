package io.teraleaf.operator.run;

import io.teraleaf.crds.run.Run;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** What a look at a resource's cluster has shown. */
public sealed interface Survey<P> {
  /** The spec names something that is not there, or not fit for the work. */
  record Wrong<P>(String reason, String message) implements Survey<P> {}

  /** The cluster is in no state for the work, so statements under way are stopped. */
  record Unfit<P>(String reason, String message) implements Survey<P> {}

  /** The database did not answer. Statements under way go on. */
  record Unanswered<P>(String message) implements Survey<P> {}

  /** The work can be done. */
  non-sealed interface Work<P> extends Survey<P> {
    /** The progress of a run that starts now, given that of the one before. */
    P begin(Instant now, P before);

    /** {@code running} has the keys of the tasks that are under way. */
    Step<P> next(Run run, P progress, Set<String> running);
  }

  /** What a run does next. With {@code finished}, the message is its outcome. */
  record Step<P>(P progress, List<Task<P>> start, boolean finished, String message) {
    public static <P> Step<P> working(P progress, List<Task<P>> start, String message) {
      return new Step<>(progress, start, false, message);
    }

    public static <P> Step<P> done(P progress, String message) {
      return new Step<>(progress, List.of(), true, message);
    }
  }
}
