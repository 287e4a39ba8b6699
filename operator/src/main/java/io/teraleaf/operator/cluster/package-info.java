/** The reconciler of {@code TeraleafCluster}: it observes, asks the planner, and takes one step. */
@NullMarked
package io.teraleaf.operator.cluster;

import org.jspecify.annotations.NullMarked;
