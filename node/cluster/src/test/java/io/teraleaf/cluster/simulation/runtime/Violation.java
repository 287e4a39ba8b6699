package io.teraleaf.cluster.simulation.runtime;

/** A guarantee that the cluster has broken. */
public final class Violation extends AssertionError {
  private static final long serialVersionUID = 1;

  public Violation(String guarantee, String evidence) {
    super(guarantee + ": " + evidence);
  }
}
