package io.teraleaf.cluster.transaction;

/** What has become of the transactions that wrote rows since the node started. */
public record CommitCounts(
    long onePhase, long twoPhase, long rolledBack, long unknown, long resolvedInDoubt) {}
