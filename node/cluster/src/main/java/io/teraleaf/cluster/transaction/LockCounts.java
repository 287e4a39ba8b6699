package io.teraleaf.cluster.transaction;

/**
 * What has become of waits for row locks since the node started.
 *
 * @param waits the statements that had to wait
 * @param timeouts the statements that failed with error 1205
 * @param deadlocks the transactions that were rolled back to break a cycle
 */
public record LockCounts(long waits, long timeouts, long deadlocks) {}
