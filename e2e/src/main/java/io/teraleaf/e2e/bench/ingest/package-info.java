/** The benchmark of inserts under full and partial indexes. */
@NullMarked
package io.teraleaf.e2e.bench.ingest;

import org.jspecify.annotations.NullMarked;
