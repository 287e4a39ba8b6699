/** What a statement gives to its expressions, and what it gets to evaluate them. */
@NullMarked
package io.teraleaf.execution.expression;

import org.jspecify.annotations.NullMarked;
