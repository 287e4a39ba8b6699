package io.teraleaf.cluster.replication;

import java.time.Duration;

/**
 * A leaf's copies now, and what its primaries have done since it started.
 *
 * @param followersBehind those of its primaries that lack records, or cannot be reached
 * @param longestLag for how long the first of those has been behind
 * @param shippedBytes of records and segments
 * @param catchUps followers brought level from the log alone
 * @param rebuilds followers brought level from a checkpoint and segments
 * @param lostFollowers followers that were level and then failed or fell silent
 */
public record ReplicationStats(
    int primaries,
    int followers,
    int damaged,
    int followersBehind,
    Duration longestLag,
    long shippedBytes,
    long catchUps,
    long rebuilds,
    long lostFollowers) {}
