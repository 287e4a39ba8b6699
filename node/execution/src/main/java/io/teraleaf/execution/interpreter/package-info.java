/** Evaluates expressions a vector at a time. */
@NullMarked
package io.teraleaf.execution.interpreter;

import org.jspecify.annotations.NullMarked;
