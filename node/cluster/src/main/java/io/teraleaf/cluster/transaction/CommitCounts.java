package io.teraleaf.cluster.transaction;

/**
 * What has become of the transactions that wrote rows since the node started.
 *
 * @param forgotten the decisions that homes could drop, because every partition had synced them
 */
public record CommitCounts(
    long onePhase,
    long twoPhase,
    long rolledBack,
    long unknown,
    long resolvedInDoubt,
    long forgotten) {}
