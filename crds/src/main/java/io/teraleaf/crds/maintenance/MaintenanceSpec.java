package io.teraleaf.crds.maintenance;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.teraleaf.crds.run.RunSpec;
import io.teraleaf.crds.run.Window;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What to do to a table, and when. */
@ValidationRule(
    value = "[has(self.advance), self.rebuild, has(self.optimize)].exists_one(chosen, chosen)",
    message = "give exactly one of advance, rebuild and optimize")
@ValidationRule(
    value = "!has(self.optimize) || size(self.indexes) == 0",
    message = "optimize works on the whole table, so it takes no indexes")
public record MaintenanceSpec(
    @JsonPropertyDescription(CLUSTER) @Required @Size(min = 1, max = 50) @Pattern(CLUSTER_PATTERN)
        String cluster,
    @JsonPropertyDescription("The table's database.") @Required @Size(min = 1, max = 64)
        String database,
    @JsonPropertyDescription("The table.") @Required @Size(min = 1, max = 64) String table,
    @JsonPropertyDescription(
            "The indexes to advance or rebuild. Empty: every partial index of the table.")
        @Default("[]")
        @Size(max = 64)
        List<String> indexes,
    @JsonPropertyDescription(
            "Moves the indexes' boundary on a column of times, and keeps the other terms of their conditions.")
        @Nullable Advance advance,
    @JsonPropertyDescription("Writes the indexes anew, as REBUILD INDEX does.") @Default("false")
        boolean rebuild,
    @JsonPropertyDescription(
            "Runs OPTIMIZE TABLE: Flush empties the row buffers, Merge also combines small runs, and Full rewrites the table.")
        @Nullable Optimize optimize,
    @JsonPropertyDescription(SCHEDULE) @Size(max = 256) @Pattern(SCHEDULE_PATTERN)
        @Nullable String schedule,
    @JsonPropertyDescription("The time zone of schedule and window, such as Europe/Oslo.")
        @Default("UTC")
        @Size(min = 1, max = 64)
        String timeZone,
    @JsonPropertyDescription(
            "The time of day to which a run keeps. It stops when the window closes, and goes on in the next.")
        @Nullable Window window,
    @JsonPropertyDescription("How many leaves work at once.") @Default("1") @Min(1) @Max(256)
        int leavesAtATime,
    @JsonPropertyDescription("The most of a leaf's cores that the work takes, in percent.")
        @Default("100")
        @Min(1)
        @Max(100)
        int cpuPercent,
    @JsonPropertyDescription(SUSPEND) @Default("false") boolean suspend,
    @JsonPropertyDescription(RUN_TOKEN) @Size(max = 256) @Nullable String runToken)
    implements RunSpec {

  /** How much OPTIMIZE TABLE does. */
  public enum Optimize {
    @JsonProperty("Flush")
    FLUSH,
    @JsonProperty("Merge")
    MERGE,
    @JsonProperty("Full")
    FULL
  }

  @Override
  public Optional<Window> allowedHours() {
    return Optional.ofNullable(window);
  }
}
