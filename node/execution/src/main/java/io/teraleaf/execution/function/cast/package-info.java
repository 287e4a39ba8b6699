/** Conversions as CAST does them: what does not fit is adjusted, with a warning. */
@NullMarked
package io.teraleaf.execution.function.cast;

import org.jspecify.annotations.NullMarked;
