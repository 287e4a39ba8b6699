/** A leaf's copies of partitions, and the log shipping that keeps them equal to other leaves'. */
@NullMarked
package io.teraleaf.cluster.replication;

import org.jspecify.annotations.NullMarked;
