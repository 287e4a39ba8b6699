/**
 * Threads, time and chance that follow from a seed. Rewritten classes call into this package, which
 * is itself loaded as it is.
 */
@NullMarked
package io.teraleaf.cluster.simulation.runtime;

import org.jspecify.annotations.NullMarked;
