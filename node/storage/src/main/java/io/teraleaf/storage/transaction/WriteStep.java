package io.teraleaf.storage.transaction;

import java.time.Duration;

/**
 * Says whose change or lock a call is. A transaction numbers its steps from 1, rising, and each
 * statement starts a new one. It can be undone from the first step of any statement, or from its
 * latest step. A number that has been undone is not used again.
 *
 * @param statement the first step of the statement
 * @param snapshot under REPEATABLE READ, the timestamp at which the transaction reads; a key whose
 *     row has changed since is then a {@code WRITE_CONFLICT}. Otherwise {@link #NO_SNAPSHOT}
 * @param lockWait how long one wait for another transaction may take
 * @param onWait runs with no lock held once a wait is listed by {@link Partition#waits()}, again
 *     when it may have come to be part of a cycle, and twice a second. It may throw to give up
 */
public record WriteStep(
    long transactionId,
    int statement,
    int step,
    long snapshot,
    Duration lockWait,
    Runnable onWait) {
  public static final long NO_SNAPSHOT = Long.MAX_VALUE;
}
