/** The benchmark of a node's start and of its first statement. */
@NullMarked
package io.teraleaf.e2e.bench.start;

import org.jspecify.annotations.NullMarked;
