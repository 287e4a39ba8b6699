package io.teraleaf.cluster.simulation.runtime;

import java.util.Optional;

/**
 * How a run went.
 *
 * @param steps how often a thread was resumed
 */
public record Outcome(Trace trace, long steps, Optional<Throwable> failure) {}
