package io.teraleaf.cluster.transaction;

/** What has become of the transactions that wrote rows since the aggregator started. */
public record CommitCounts(long onePhase, long twoPhase, long rolledBack, long unknown) {}
