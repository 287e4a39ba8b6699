package io.teraleaf.operator.run;

import io.teraleaf.crds.run.Run;
import io.teraleaf.crds.run.RunStatus;
import org.jspecify.annotations.Nullable;

/** All that a resource's status remembers of its runs. */
public record RunState<P>(
    @Nullable Run run, @Nullable String nextRunTime, @Nullable String lastSuccessTime, P progress) {
  public static <P> RunState<P> of(@Nullable RunStatus status, P progress) {
    return status == null
        ? new RunState<>(null, null, null, progress)
        : new RunState<>(
            status.lastRun(), status.nextRunTime(), status.lastSuccessTime(), progress);
  }
}
