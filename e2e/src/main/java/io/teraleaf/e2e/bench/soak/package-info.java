/** A long run of mixed load and faults, in which nothing may be lost and nothing may pile up. */
@NullMarked
package io.teraleaf.e2e.bench.soak;

import org.jspecify.annotations.NullMarked;
