package io.teraleaf.cluster.catalog;

import java.util.Locale;

public enum Role {
  /** An aggregator and a leaf in one process. */
  ALL,
  AGGREGATOR,
  LEAF;

  public boolean isAggregator() {
    return this != LEAF;
  }

  public boolean isLeaf() {
    return this != AGGREGATOR;
  }

  /** The name as given to {@code --role}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
