/** Integers of any size, computed in 128 bits wherever they fit. */
@NullMarked
package io.teraleaf.execution.function.exact;

import org.jspecify.annotations.NullMarked;
