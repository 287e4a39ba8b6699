package io.teraleaf.cluster;

import io.teraleaf.cluster.transaction.LockCounts;
import io.teraleaf.storage.StorageStats;
import java.util.Optional;

/**
 * A node's figures for metrics.
 *
 * @param storage on a leaf
 * @param locks on an aggregator
 * @param sentBytes to other nodes
 */
public record ClusterStats(
    Optional<StorageStats> storage,
    Optional<LockCounts> locks,
    long sentBytes,
    long receivedBytes) {}
