/** Snapshots, row routing and atomic commit across partitions. */
@NullMarked
package io.teraleaf.cluster.transaction;

import org.jspecify.annotations.NullMarked;
