package io.teraleaf.crds.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** One run. It holds all that a restarted operator needs to go on with it. */
public record Run(
    @JsonPropertyDescription(
            "Running also while it waits. Abandoned if its work was changed, or what it works on has gone.")
        Phase phase,
    @JsonPropertyDescription("When it started.") String startTime,
    @JsonPropertyDescription("When it ended.") @Nullable String endTime,
    @JsonPropertyDescription("Its outcome, or the error that it is about to try again after.")
        @Nullable String message,
    @JsonPropertyDescription(
            "Its errors so far, but for those of an unavailable node. The fifth ends it.")
        int failures,
    @JsonPropertyDescription("When it tries again after an error.") @Nullable String retryTime,
    @JsonPropertyDescription("A hash of the work that the spec asked for.") String revision,
    @JsonPropertyDescription("The spec's runToken when it started.") @Nullable String runToken) {

  /** How far a run is. */
  public enum Phase {
    @JsonProperty("Running")
    RUNNING,
    @JsonProperty("Succeeded")
    SUCCEEDED,
    @JsonProperty("Failed")
    FAILED,
    @JsonProperty("Abandoned")
    ABANDONED
  }
}
