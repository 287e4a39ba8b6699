/** Arithmetic, bit operations and mathematical functions. */
@NullMarked
package io.teraleaf.execution.function.number;

import org.jspecify.annotations.NullMarked;
