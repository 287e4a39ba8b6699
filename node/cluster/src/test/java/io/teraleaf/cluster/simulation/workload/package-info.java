/** The clients of a simulated cluster, and the judge of what they are told. */
@NullMarked
package io.teraleaf.cluster.simulation.workload;

import org.jspecify.annotations.NullMarked;
