/** Tables of a billion rows, and tables larger than memory. */
@NullMarked
package io.teraleaf.e2e.bench.scale;

import org.jspecify.annotations.NullMarked;
