/** Authenticated, multiplexed connections between nodes. */
@NullMarked
package io.teraleaf.cluster.transport;

import org.jspecify.annotations.NullMarked;
