package io.teraleaf.storage.state;

/** A commit that its home remembers for the other partitions. */
public record Decision(long transactionId, long timestamp) {}
