package io.teraleaf.e2e.bench.tpch;

import io.teraleaf.e2e.bench.Findings;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What a case works with.
 *
 * @param threads that each engine gets
 * @param profile whether each query's warm profile is printed
 */
record Bench(
    Path folder,
    Findings findings,
    Duration warmUp,
    Duration measured,
    int threads,
    boolean profile) {}
