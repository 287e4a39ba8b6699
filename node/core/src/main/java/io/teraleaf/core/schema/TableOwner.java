package io.teraleaf.core.schema;

import java.util.UUID;

/**
 * The life of the aggregator that alone sees a table. The table goes when that life ends.
 *
 * @param serial tells the table from others of its name
 */
public record TableOwner(UUID node, long life, long serial) {}
