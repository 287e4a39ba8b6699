/** The machines on which simulated nodes run, and the network between them. */
@NullMarked
package io.teraleaf.cluster.simulation.machines;

import org.jspecify.annotations.NullMarked;
