package io.teraleaf.cluster.leaf;

import io.teraleaf.storage.table.SegmentDescription;

/** A segment of a table, and the partition that has it. */
public record PartitionSegment(int partition, SegmentDescription segment) {}
