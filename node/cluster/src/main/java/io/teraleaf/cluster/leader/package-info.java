/**
 * The cluster's leader, and the way to it from any node. It admits nodes, grants their leases,
 * commits the catalog, orders timestamps, and runs the planner.
 */
@NullMarked
package io.teraleaf.cluster.leader;

import org.jspecify.annotations.NullMarked;
