package io.teraleaf.storage.memory;

/**
 * Memory that can be given back.
 *
 * @param reclaim frees it, or waits a while for whoever is doing so
 */
public record Reclaimable(long bytes, Runnable reclaim) {}
