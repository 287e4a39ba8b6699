package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.core.time.HybridClock;
import java.time.Duration;
import java.util.UUID;

/**
 * What an aggregator leads with, whenever it does.
 *
 * @param redundancyDelay how long a node may be offline before others get its copies and its vote
 */
public record Post(
    UUID self,
    long life,
    HybridClock clock,
    Peers peers,
    Timing timing,
    Duration redundancyDelay) {}
