package io.teraleaf.storage;

import io.teraleaf.storage.table.TableStats;

/**
 * The figures of all open partitions. Counts of events start at zero with the engine.
 *
 * @param logBytes what recovery would have to replay
 * @param memoryBytes what is charged to the engine's budget
 */
public record StorageStats(
    int partitions,
    TableStats tables,
    long logBytes,
    long memoryBytes,
    long logSyncs,
    long logSyncNanos,
    long flushes,
    long merges,
    long checkpoints,
    long backgroundFailures) {}
