package io.teraleaf.crds.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.teraleaf.crds.Api;
import io.teraleaf.crds.run.RunSpec;
import io.teraleaf.crds.run.Window;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What to back up, where to, and when. */
public record BackupSpec(
    @JsonPropertyDescription(CLUSTER + " It needs spec.s3.")
        @Required
        @Size(min = 1, max = 50)
        @Pattern(CLUSTER_PATTERN)
        String cluster,
    @JsonPropertyDescription("Where the backups go, as s3://bucket/prefix. The bucket must exist.")
        @Required
        @Size(max = 512)
        @Pattern(Api.S3_LOCATION)
        String location,
    @JsonPropertyDescription(
            "The databases, each of which is backed up at a snapshot of its own. Empty: all.")
        @Default("[]")
        @Size(max = 256)
        List<String> databases,
    @JsonPropertyDescription(SCHEDULE) @Size(max = 256) @Pattern(SCHEDULE_PATTERN)
        @Nullable String schedule,
    @JsonPropertyDescription("The time zone of schedule, such as Europe/Oslo.")
        @Default("UTC")
        @Size(min = 1, max = 64)
        String timeZone,
    @JsonPropertyDescription(
            "Which of this resource's backups stay when a database has been backed up again. Unset: all.")
        @Nullable Retention retention,
    @JsonPropertyDescription(SUSPEND) @Default("false") boolean suspend,
    @JsonPropertyDescription(RUN_TOKEN) @Size(max = 256) @Nullable String runToken)
    implements RunSpec {
  @Override
  public Optional<Window> allowedHours() {
    return Optional.empty();
  }
}
