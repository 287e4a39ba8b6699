package io.teraleaf.e2e.cluster;

import java.util.Locale;

/** The values of {@code --role}. */
public enum Role {
  ALL,
  AGGREGATOR,
  LEAF;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
