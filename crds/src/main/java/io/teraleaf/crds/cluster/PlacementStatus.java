package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator must remember to place pods. */
public record PlacementStatus(
    @JsonPropertyDescription(
            "The size that wholeZone has chosen. It is kept while nodes come and go.")
        @Nullable ZoneSize zoneSize,
    @JsonPropertyDescription("Recent attempts to start a pod that came to nothing.") @Default("[]")
        List<Rejection> rejections) {
  public static final PlacementStatus NONE = new PlacementStatus(null, List.of());

  /** The size of a leaf that fills a zone. */
  public record ZoneSize(
      @JsonPropertyDescription("CPUs of each leaf.") int cpus,
      @JsonPropertyDescription("Memory of each leaf.") String memory,
      @JsonPropertyDescription(
              "A hash of the fields that select nodes. With a new one, the size is chosen again.")
          String selection) {}

  /** The last time that a node turned a pod down. */
  public record Rejection(
      @JsonPropertyDescription("The pod's name.") String pod,
      @JsonPropertyDescription("The UID that it had.") String podUid,
      @JsonPropertyDescription(
              "The node whose kubelet rejected it. Unset if the scheduler found none.")
          @Nullable String node,
      @JsonPropertyDescription("The kubelet's or the scheduler's reason.") String reason,
      @JsonPropertyDescription("And its message.") String message,
      @JsonPropertyDescription("Which of its attempts this was, from 1.") int attempt,
      @JsonPropertyDescription("When the operator saw it, in RFC 3339.") String time) {}
}
