package io.teraleaf.crds.maintenance;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** How far a run is on one leaf. */
public record LeafProgress(
    @JsonPropertyDescription("The leaf's pod.") String name,
    @JsonPropertyDescription("Started lasts until the leaf is done, also while the run waits.")
        State state,
    @JsonPropertyDescription(
            "With advance, the rows that its indexes have yet to take or give up, over all of its copies.")
        @Nullable Long rowsPending) {

  /** Whether a leaf has had its turn. */
  public enum State {
    @JsonProperty("Pending")
    PENDING,
    @JsonProperty("Started")
    STARTED,
    @JsonProperty("Done")
    DONE
  }
}
