/** Benchmarks of the packaged product beside DuckDB. */
@NullMarked
package io.teraleaf.e2e.bench;

import org.jspecify.annotations.NullMarked;
