/** Connections between nodes that are known by identity, and the routing of their requests. */
@NullMarked
package io.teraleaf.cluster.peers;

import org.jspecify.annotations.NullMarked;
