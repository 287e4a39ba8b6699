package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.teraleaf.operator.model.Revisions;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;

/**
 * What differs between the pods of one leaf from attempt to attempt, and so is no part of their
 * revision. It only rules nodes out: the scheduler, which knows of volumes, chooses among the rest.
 *
 * @param unpinned a leaf that prefers to be pinned runs without
 */
record Steering(SortedSet<String> excludedNodes, boolean unpinned) {
  private static final String ANNOTATION = "teraleaf.io/steering";
  private static final Steering NONE = new Steering(Collections.emptySortedSet(), false);

  private static final String UNPINNED = "unpinned-";

  static boolean hasUnpinned(Pod pod) {
    return markOn(pod).startsWith(UNPINNED);
  }

  Pod applyTo(Pod original) {
    if (equals(NONE)) {
      return original;
    }
    Pod pod =
        new PodBuilder(original)
            .editMetadata()
            .addToAnnotations(ANNOTATION, mark())
            .endMetadata()
            .build();
    if (!excludedNodes.isEmpty()) {
      // A node may match any term, so each gets the rule. A rule on a field takes just one value.
      for (NodeSelectorTerm term : requiredTerms(pod)) {
        excludedNodes.forEach(node ->
            term.getMatchFields()
                .add(new NodeSelectorRequirement("metadata.name", "NotIn", List.of(node))));
      }
    }
    return pod;
  }

  boolean isOn(Pod pod) {
    return mark().equals(markOn(pod));
  }

  private static String markOn(Pod pod) {
    return pod.getMetadata().getAnnotations().getOrDefault(ANNOTATION, NONE.mark());
  }

  private String mark() {
    return (unpinned ? UNPINNED : "") + Revisions.of(excludedNodes);
  }

  private static List<NodeSelectorTerm> requiredTerms(Pod pod) {
    Affinity affinity = Objects.requireNonNullElseGet(pod.getSpec().getAffinity(), Affinity::new);
    NodeAffinity nodes =
        Objects.requireNonNullElseGet(affinity.getNodeAffinity(), NodeAffinity::new);
    affinity.setNodeAffinity(nodes);
    pod.getSpec().setAffinity(affinity);
    NodeSelector given = nodes.getRequiredDuringSchedulingIgnoredDuringExecution();
    if (given != null) {
      // An empty term matches no node, and would match most with a rule.
      return given.getNodeSelectorTerms().stream()
          .filter(term -> !Selection.isEmpty(term))
          .toList();
    }
    List<NodeSelectorTerm> terms = List.of(new NodeSelectorTerm());
    nodes.setRequiredDuringSchedulingIgnoredDuringExecution(new NodeSelector(terms));
    return terms;
  }
}
