package io.teraleaf.cluster.leaf;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.transaction.WriteStep;

/**
 * Where one step of a transaction changes or locks rows.
 *
 * @param begins whether the partition may not know the transaction yet; if it should and does not,
 *     the call fails
 */
public record WriteTarget(Primary primary, TableSchema table, WriteStep step, boolean begins) {}
