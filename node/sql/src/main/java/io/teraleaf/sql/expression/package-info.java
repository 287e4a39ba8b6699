/** Typed expressions, as the binder makes them and execution evaluates them. */
@NullMarked
package io.teraleaf.sql.expression;

import org.jspecify.annotations.NullMarked;
