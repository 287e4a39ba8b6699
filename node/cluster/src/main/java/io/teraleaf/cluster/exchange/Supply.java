package io.teraleaf.cluster.exchange;

import io.teraleaf.execution.profile.OperatorProfile;
import java.util.List;

/** One leaf's part in an exchange, as the aggregator holds it. */
public interface Supply {
  /** Waits until the leaf is ready, and gives where each receiver finds its rows. */
  List<Source> sources();

  /** Begins to stop it, so that several need not be waited for in turn. */
  void stop();

  /**
   * Stops it, adds its warnings to the statement's, and tells what it did. Called once.
   *
   * @throws SqlException if it had failed
   */
  OperatorProfile finish();
}
