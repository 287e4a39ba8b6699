package io.teraleaf.cluster.consensus;

import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.peers.Peers;
import java.time.Duration;

/**
 * Consensus for nodes on simulated disks and networks, where Ratis cannot run. The seats share
 * nothing but their nodes' {@link Peers} and disks, so whatever befalls those befalls them.
 */
public final class SimulatedConsensus implements Consensus.Factory {
  private static final Duration QUICK_TICK = Duration.ofMillis(25);

  private final SimulatedSeat.Timing timing;

  /** Elects as soon as the leader's connection ends, or after a second or two of silence. */
  public SimulatedConsensus() {
    timing = new SimulatedSeat.Timing(Duration.ofSeconds(1), QUICK_TICK, true);
  }

  /** Elects, as Ratis does, only after once or twice this much silence. */
  public SimulatedConsensus(Duration electionTimeout) {
    timing = new SimulatedSeat.Timing(electionTimeout, electionTimeout.dividedBy(4), false);
  }

  @Override
  public Consensus open(NodeFolder folder, Peers peers, boolean founding, Runnable onChange) {
    SimulatedSeat seat = new SimulatedSeat(folder, peers, founding, onChange, timing);
    seat.start();
    return seat;
  }
}
