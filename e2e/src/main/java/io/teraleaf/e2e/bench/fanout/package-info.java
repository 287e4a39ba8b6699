/**
 * The costs of a query that do not shrink with more cores, and what follows for a large cluster.
 */
@NullMarked
package io.teraleaf.e2e.bench.fanout;

import org.jspecify.annotations.NullMarked;
