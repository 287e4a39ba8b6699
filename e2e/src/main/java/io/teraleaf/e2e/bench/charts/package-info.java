/** Draws the published results. */
@NullMarked
package io.teraleaf.e2e.bench.charts;

import org.jspecify.annotations.NullMarked;
