package io.teraleaf.cluster.consensus;

import java.time.Duration;

class SimulatedConsensusTest extends ConsensusContract {
  @Override
  Consensus.Factory factory() {
    return new SimulatedConsensus(Duration.ofMillis(750));
  }
}
