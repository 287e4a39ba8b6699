package io.teraleaf.cluster.placement;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;

/** A partition of some database, and the leaf that should lead it next. */
record LeadChange(int partition, UUID successor) {
  /**
   * The next step towards even primaries, if they are not as even as they can be.
   *
   * @param candidates for each partition, the leaves that could take over
   */
  static Optional<LeadChange> towardsEven(
      List<UUID> primaries, IntFunction<List<UUID>> candidates, Loads loads) {
    Set<UUID> leaves = new LinkedHashSet<>(primaries);
    Map<UUID, Map<UUID, Integer>> passes = new HashMap<>();
    for (int partition = 0; partition < primaries.size(); partition++) {
      for (UUID candidate : candidates.apply(partition)) {
        leaves.add(candidate);
        passes
            .computeIfAbsent(primaries.get(partition), _ -> new HashMap<>())
            .putIfAbsent(candidate, partition);
      }
    }
    List<UUID> chain =
        loads.eveningChain(
            leaves, (from, to) -> passes.getOrDefault(from, Map.of()).containsKey(to));
    if (chain.isEmpty()) {
      return Optional.empty();
    }
    // Taking the last step first leaves a shorter chain from the same leaf, so the steps add up.
    UUID from = chain.get(chain.size() - 2);
    return Optional.ofNullable(passes.getOrDefault(from, Map.of()).get(chain.getLast()))
        .map(partition -> new LeadChange(partition, chain.getLast()));
  }
}
