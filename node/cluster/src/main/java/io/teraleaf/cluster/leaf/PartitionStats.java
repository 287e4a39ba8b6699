package io.teraleaf.cluster.leaf;

import io.teraleaf.storage.table.TableStats;

/** The size of a table in one partition. */
public record PartitionStats(int partition, TableStats stats) {}
