package io.teraleaf.operator.maintenance;

import io.teraleaf.crds.maintenance.LeafProgress;
import io.teraleaf.crds.maintenance.LeafProgress.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far a maintenance run is. {@code boundary} is null unless it advances one. */
record Progress(@Nullable String boundary, List<LeafProgress> leaves) {
  State stateOf(String leaf) {
    return leaves.stream()
        .filter(each -> each.name().equals(leaf))
        .map(LeafProgress::state)
        .findFirst()
        .orElse(State.PENDING);
  }

  Progress with(String leaf, State state) {
    return new Progress(
        boundary,
        leaves.stream()
            .map(each ->
                each.name().equals(leaf) ? new LeafProgress(leaf, state, each.rowsPending()) : each)
            .toList());
  }
}
