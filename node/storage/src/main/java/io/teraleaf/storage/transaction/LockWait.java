package io.teraleaf.storage.transaction;

/** A transaction that cannot go on until another ends or undoes something. */
public record LockWait(long waiter, long holder) {}
