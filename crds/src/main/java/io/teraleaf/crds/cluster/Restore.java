package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.teraleaf.crds.Api;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The backups with which a new cluster starts. */
public record Restore(
    @JsonPropertyDescription("Where the backups are, as s3://bucket/prefix.")
        @Required
        @Size(max = 512)
        @Pattern(Api.S3_LOCATION)
        String location,
    @JsonPropertyDescription(
            "What to restore. Empty: the newest backup of each database at the location.")
        @Default("[]")
        @Size(max = 256)
        List<Source> databases) {

  /** One database to restore. */
  public record Source(
      @JsonPropertyDescription("The database.") @Required @Size(min = 1, max = 64) String name,
      @JsonPropertyDescription("A backup's id. Unset: the database's newest.")
          @Size(min = 1, max = 64)
          @Nullable String backup,
      @JsonPropertyDescription(
              "Its partitions. Unset: as many as CREATE DATABASE gives in this cluster.")
          @Min(1)
          @Max(1024)
          @Nullable Integer partitions) {}
}
