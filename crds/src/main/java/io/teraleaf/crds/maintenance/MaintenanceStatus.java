package io.teraleaf.crds.maintenance;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.teraleaf.crds.run.Run;
import io.teraleaf.crds.run.RunStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the last maintenance run went, or how far it is. */
public record MaintenanceStatus(
    @JsonPropertyDescription(OBSERVED_GENERATION) long observedGeneration,
    @JsonPropertyDescription(CONDITIONS) @Default("[]") List<Condition> conditions,
    @JsonPropertyDescription(LAST_RUN) @Nullable Run lastRun,
    @JsonPropertyDescription(NEXT_RUN_TIME) @Nullable String nextRunTime,
    @JsonPropertyDescription(LAST_SUCCESS_TIME) @Nullable String lastSuccessTime,
    @JsonPropertyDescription("With advance, the boundary that the last run fixed when it started.")
        @Nullable String boundary,
    @JsonPropertyDescription("How far the last run is on each leaf.") @Default("[]")
        List<LeafProgress> leaves)
    implements RunStatus {}
