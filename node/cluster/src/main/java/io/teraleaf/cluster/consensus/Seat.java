package io.teraleaf.cluster.consensus;

import io.teraleaf.cluster.peers.Peers;
import java.util.UUID;

/**
 * What stays the same for as long as a node's seat is open.
 *
 * @param onChange see {@link Consensus.Factory#open}
 */
record Seat(UUID id, SeatFolder folder, Reserve reserve, Peers peers, Runnable onChange) {}
