package io.teraleaf.operator.model;

import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.crds.cluster.NodeGroup;
import java.util.Locale;

/** What a node does. */
public enum Role {
  AGGREGATOR,
  LEAF;

  /** As in names, labels and the node's flags. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public NodeGroup of(ClusterSpec spec) {
    return this == LEAF ? spec.leaves() : spec.aggregators();
  }
}
