package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses the aggregators that vote, and the one to which a leader hands over. */
final class Voters {
  static final int MAX = 5;

  private Voters() {}

  /**
   * The largest odd number that can be had. A voter that is down counts, and only loses its vote to
   * an aggregator without one, after the delay.
   *
   * @param responsive whether an aggregator can be given a vote now
   */
  static List<UUID> choose(ClusterView view, Predicate<UUID> responsive, Duration delay) {
    List<UUID> kept = new ArrayList<>(List.of(view.leader()));
    List<UUID> down = new ArrayList<>();
    List<UUID> spare = new ArrayList<>();
    List<UUID> lost = new ArrayList<>();
    boolean expected = false;
    for (NodeEntry node : view.catalog().aggregators()) {
      UUID id = node.id();
      Duration offlineFor = view.offlineFor().get(id);
      if (id.equals(view.leader())) {
        continue;
      }
      if (!view.voters().contains(id)) {
        if (isFit(node, responsive)) {
          spare.add(id);
        } else {
          expected |= node.online() && isServing(node);
        }
      } else if (offlineFor != null && offlineFor.compareTo(delay) >= 0) {
        lost.add(id);
      } else {
        (responsive.test(id) ? kept : down).add(id);
      }
    }
    List<UUID> ranked = Stream.of(kept, down, spare, lost).flatMap(List::stream).toList();
    int size = Math.min(MAX, ranked.size() - 1 + ranked.size() % 2);
    // The group does not shrink for the moment that it takes to hear from a newcomer.
    return expected && size < view.voters().size() ? view.voters() : ranked.subList(0, size);
  }

  /** Who should lead in place of a leader that is to stop or go; a voter if possible. */
  static Optional<UUID> successor(ClusterView view, Predicate<UUID> responsive) {
    if (view.catalog().node(view.leader()).filter(Voters::isServing).isPresent()) {
      return Optional.empty();
    }
    return view.catalog().aggregators().stream()
        .filter(node -> isFit(node, responsive))
        .map(NodeEntry::id)
        .min(Comparator.comparing(id -> !view.voters().contains(id)));
  }

  private static boolean isFit(NodeEntry node, Predicate<UUID> responsive) {
    return node.online() && isServing(node) && responsive.test(node.id());
  }

  private static boolean isServing(NodeEntry node) {
    return node.duty() == NodeEntry.Duty.SERVING;
  }
}
