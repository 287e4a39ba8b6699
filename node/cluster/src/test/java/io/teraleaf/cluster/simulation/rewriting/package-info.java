/** Loads the project's classes so that they use the simulation's threads, time and chance. */
@NullMarked
package io.teraleaf.cluster.simulation.rewriting;

import org.jspecify.annotations.NullMarked;
