/** What befalls a simulated cluster, by accident and at an operator's wish. */
@NullMarked
package io.teraleaf.cluster.simulation.faults;

import org.jspecify.annotations.NullMarked;
