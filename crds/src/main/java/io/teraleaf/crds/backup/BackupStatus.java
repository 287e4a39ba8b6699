package io.teraleaf.crds.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.teraleaf.crds.run.Run;
import io.teraleaf.crds.run.RunStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the last backup run went. */
public record BackupStatus(
    @JsonPropertyDescription(OBSERVED_GENERATION) long observedGeneration,
    @JsonPropertyDescription(CONDITIONS) @Default("[]") List<Condition> conditions,
    @JsonPropertyDescription(LAST_RUN) @Nullable Run lastRun,
    @JsonPropertyDescription(NEXT_RUN_TIME) @Nullable String nextRunTime,
    @JsonPropertyDescription(LAST_SUCCESS_TIME) @Nullable String lastSuccessTime,
    @JsonPropertyDescription("The backups of the last run that succeeded.") @Default("[]")
        List<DatabaseBackup> backups)
    implements RunStatus {}
