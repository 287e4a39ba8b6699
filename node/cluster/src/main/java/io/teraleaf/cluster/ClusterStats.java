package io.teraleaf.cluster;

import io.teraleaf.storage.StorageStats;
import java.util.Optional;

/**
 * A node's figures for metrics.
 *
 * @param storage on a leaf
 * @param sentBytes to other nodes
 */
public record ClusterStats(Optional<StorageStats> storage, long sentBytes, long receivedBytes) {}
