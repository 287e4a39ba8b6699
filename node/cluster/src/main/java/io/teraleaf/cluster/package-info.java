/** A node's part in a cluster: aggregator, leaf or both. */
@NullMarked
package io.teraleaf.cluster;

import org.jspecify.annotations.NullMarked;
