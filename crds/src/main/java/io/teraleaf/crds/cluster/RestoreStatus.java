package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far the restore is with which a cluster starts. */
public record RestoreStatus(
    @JsonPropertyDescription("Whether it has ended. It is never repeated after that.")
        boolean completed,
    @JsonPropertyDescription("A hash of the spec.restore for which the backups were chosen.")
        @Nullable String revision,
    @JsonPropertyDescription("The databases, in the order in which they are restored.")
        @Default("[]")
        List<Database> databases,
    @JsonPropertyDescription("The error that it is about to try again after.")
        @Nullable String error,
    @JsonPropertyDescription("When it tries again.") @Nullable String retryTime) {

  /** One database and the backup that was chosen for it. */
  public record Database(
      @JsonPropertyDescription("The database.") String name,
      @JsonPropertyDescription("The backup's id.") String backup,
      @JsonPropertyDescription(
              "Kept if the database was on volumes from before this resource, and so was left as it was.")
          State state) {}

  /** What has become of a database. */
  public enum State {
    @JsonProperty("Pending")
    PENDING,
    @JsonProperty("Started")
    STARTED,
    @JsonProperty("Restored")
    RESTORED,
    @JsonProperty("Kept")
    KEPT
  }
}
