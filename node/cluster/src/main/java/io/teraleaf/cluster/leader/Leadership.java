package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.consensus.Consensus;

/** One unbroken time as the leader, as the services that run on it see it. */
public interface Leadership {
  Consensus.Term term();

  /** The newest that is committed, which this node's own statements may not have yet. */
  Catalog catalog();
}
