package io.teraleaf.cluster.leaf;

import io.teraleaf.storage.table.ReadView;
import java.util.List;

/**
 * What a fragment reads. A reference table is read in the first of the partitions.
 *
 * @param primaries of one database, in order; the fragment sees no other
 * @param partitionCount that of the whole database
 */
public record ReadTarget(List<Primary> primaries, int partitionCount, ReadView view) {}
