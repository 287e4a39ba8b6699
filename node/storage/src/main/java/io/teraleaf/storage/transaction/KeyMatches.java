package io.teraleaf.storage.transaction;

import io.teraleaf.core.vector.Batch;

/**
 * The rows that have some keys. Row {@code i} equals key {@code keys[i]} and is at {@code
 * addresses[i]}.
 *
 * @param rows with all of the table's columns
 */
public record KeyMatches(int[] keys, long[] addresses, Batch rows) {}
