package io.teraleaf.storage.state;

/**
 * A prepared transaction that waits for its home's decision.
 *
 * @param timestamp it can only commit above this
 * @param home the index of the partition that decides
 */
public record InDoubt(long transactionId, long timestamp, int home) {}
