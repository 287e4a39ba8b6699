/** The cluster benchmark: failovers, planned changes, the cost of copies and scaling of scans. */
@NullMarked
package io.teraleaf.e2e.bench.cluster;

import org.jspecify.annotations.NullMarked;
