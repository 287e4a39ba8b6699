package io.teraleaf.cluster;

import io.teraleaf.cluster.replication.ReplicationStats;
import io.teraleaf.cluster.settlement.ResolverCounts;
import io.teraleaf.cluster.transaction.LockCounts;
import io.teraleaf.storage.StorageStats;
import java.util.Optional;

/**
 * A node's figures for metrics.
 *
 * @param storage on a leaf, as are {@code replication} and {@code resolver}
 * @param locks on an aggregator
 * @param sentBytes to other nodes
 */
public record ClusterStats(
    Optional<StorageStats> storage,
    Optional<ReplicationStats> replication,
    Optional<ResolverCounts> resolver,
    Optional<LockCounts> locks,
    long sentBytes,
    long receivedBytes) {}
